// Offers to teach the segmenter from the strokes, and shows the correction while it is in use.

import { save } from "../work/downloads.js";
import { page, updatePage, watch } from "../work/state.js";
import { teach, useCorrection } from "../work/teaching.js";
import { attempt, button, byId, write } from "./dom.js";
import { counted, percent } from "./words.js";

export function startCorrection() {
  byId("save-bundle").onclick = () => save(page.correction.bundle, "taught.zip");
  byId("forget-correction").onclick = () => useCorrection(null);
  watch(() => {
    byId("correction").hidden = !page.correction;
    if (page.correction) write(byId("correction-text"), described(page.correction));
  });
}

export function teachButton(isOffered) {
  async function apply() {
    if (page.isTeaching) return;
    updatePage({ isTeaching: true });
    await attempt("Nothing was taught", teach);
    updatePage({ isTeaching: false });
    requestAnimationFrame(() =>
      byId(page.notice ? "notice" : "correction").scrollIntoView({ block: "nearest" }),
    );
  }
  const text = page.isTeaching ? "Teaching…" : "Apply to all photos";
  return button(text, apply, { class: "primary", "data-key": "teach", disabled: !isOffered });
}

function described({ leaf_count: count, error_before: before, error_taught: after }) {
  const check =
    before === undefined
      ? "That is too few to check it, so look at the overlays, or paint three leaves."
      : `On leaves left out of the fit, it got ${percent(after)} of your strokes wrong, against ${percent(before)} before.`;
  return `Photos are measured as taught by your strokes on ${counted(count, "leaf", "leaves")}. ${check}`;
}
