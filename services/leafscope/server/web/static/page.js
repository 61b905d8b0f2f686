// Takes photos in, sends them one at a time, and offers the results as CSV.

import { call, table } from "./api.js";
import { Card, titled } from "./card.js";

const $ = (id) => document.getElementById(id);
const cards = [];
let queue = Promise.resolve();
let waiting = 0;

function diagnose(batch) {
  const crop = $("crop").value;
  count(batch.length);
  for (const card of batch) queue = queue.then(() => card.diagnose(crop)).finally(() => count(-1));
}

function count(change) {
  waiting += change;
  offerCrop();
  $("download").disabled = waiting > 0 || !cards.length;
  $("status").textContent = waiting ? `Working: ${waiting} to go.` : cards.length ? `${cards.length} done.` : "";
}

function offerCrop() {
  for (const card of cards) card.offer($("crop").value, () => diagnose([card]));
}

function add(files) {
  const batch = [...files].map((file) => new Card(file));
  cards.push(...batch);
  $("results").prepend(...batch.map((card) => card.element));
  diagnose(batch);
}

for (const [button, input] of [["choose", "files"], ["take", "camera"]]) {
  $(button).onclick = () => $(input).click();
  $(input).onchange = () => { add($(input).files); $(input).value = ""; };
}
$("crop").onchange = offerCrop;
document.ondragover = (event) => { event.preventDefault(); $("drop").classList.add("over"); };
document.ondragleave = () => $("drop").classList.remove("over");
document.ondrop = (event) => { event.preventDefault(); document.ondragleave(); add(event.dataTransfer.files); };

$("download").onclick = async () => {
  try {
    const href = URL.createObjectURL(await table(cards.map((card) => card.result)));
    Object.assign(document.createElement("a"), { href, download: "leafscope.csv" }).click();
  } catch {
    $("status").textContent = "The CSV could not be made. Try again.";
  }
};

const model = await call("model");
if (model.error) $("status").textContent = model.error.message;
const crops = (model.labels ?? []).filter(({ label }) => label.includes("/")).map(({ label }) => label.split("/")[0]);
$("crop").append(...[...new Set(crops)].map((crop) => new Option(titled(crop), crop)));
