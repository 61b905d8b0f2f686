// The parts of a card that give the answer: what it is, how bad, and how to confirm it.

import { labelNamed } from "../work/model.js";
import { fold, h } from "./dom.js";
import {
  area,
  chance,
  counted,
  findingOf,
  isAnswered,
  percent,
  plain,
  stageOf,
  titled,
} from "./words.js";

const VERDICTS = {
  diseased: "Disease found",
  healthy: "No disease seen",
  uncertain: "No answer",
  no_leaf: "No answer",
};
const LEAST_CHANCE = 0.01;
const BORDERLINE_MEMBERSHIP = 0.25;

/** The plain answer: the plant's if several photos were combined, and otherwise the photo's. */
export function headline({ result, plantAnswer }) {
  const answer = plantAnswer ?? result;
  const outcome = plain(answer.outcome);
  return h(
    `div.headline.${outcome}`,
    h("p.verdict", VERDICTS[outcome]),
    h("h2", findingOf(answer), !plantAnswer && onLeaves(result)),
    outcome === "diseased" && cause(answer.predictions[0]),
    !plantAnswer && otherDiseases(result),
    h("p", answer.reason),
    plantAnswer &&
      h(
        "p.quiet",
        `From ${plantAnswer.photoCount} photos of this plant. This photo alone: ${findingOf(result)}.`,
      ),
  );
}

// The photo's label is that of one leaf, so say how many of the leaves it is true of.
function onLeaves(result) {
  if (result.leaves.length < 2 || !isAnswered(result)) return "";
  const alike = result.leaves.filter((leaf) => findingOf(leaf) === findingOf(result));
  return `, on ${alike.length} of ${result.leaves.length} leaves`;
}

function otherDiseases(result) {
  const diseased = result.leaves.filter((leaf) => leaf.outcome === "OUTCOME_DISEASED");
  const names = [...new Set(diseased.map(findingOf))].filter((name) => name !== findingOf(result));
  return names.length > 0 && h("p.others", `Also found: ${names.join(", ")}.`);
}

function cause({ label, pathogen }) {
  const kind = labelNamed(label)?.cause;
  return (
    (kind || pathogen) && h("p.quiet", "Cause: ", kind, kind && pathogen && ", ", h("i", pathogen))
  );
}

/** How much of the leaf is affected. A stage is given only if `isStaged`. */
export function measurement(result, isStaged) {
  const { severity, severity_reason, leaves } = result;
  if (!severity) return h("p.quiet", severity_reason);
  const measured = leaves.filter((leaf) => leaf.severity).length;
  const whole =
    leaves.length > 1 ? `the ${counted(measured, "measured leaf", "measured leaves")}` : "the leaf";
  const { percent_low: low, percent_high: high, leaf_area_cm2: leafArea } = severity;
  const stage = isStaged && stageOf(result);
  const facts = [
    high !== undefined &&
      percent(low) !== percent(high) &&
      `Probably between ${percent(low)} and ${percent(high)}.`,
    leafArea && `That is ${area(severity.lesion_area_cm2)} of ${area(leafArea)}.`,
    stage && severity.grade && `The ${severity.rule} scale calls this grade “${severity.grade}”.`,
  ];
  return h(
    `section.measurement.${stage || "unstaged"}`,
    h(
      "p.amount",
      h(
        "span",
        h("strong", percent(severity.percent)),
        ` of ${whole} ${stage ? "is affected" : "has marks"}`,
      ),
      stage && h("span.stage-name", stageName(severity)),
    ),
    stage && meter("Share of the leaf area that is affected", severity.percent / 100),
    h("p.quiet", facts.filter(Boolean).join(" ")),
  );
}

function stageName({ stage, memberships }) {
  const isNear = (name) => name !== plain(stage) && memberships[name] >= BORDERLINE_MEMBERSHIP;
  const near = Object.keys(memberships).find(isNear);
  return `${titled(plain(stage))} stage${near ? `, close to ${near}` : ""}`;
}

/** What to look for on the plant, and how to tell it from the conditions that resemble it. */
export function signs({ predictions: [best] }) {
  const label = labelNamed(best.label);
  if (!label?.signs) return null;
  const alike = label.look_alikes.map(labelNamed).filter(Boolean);
  return h(
    "section.signs",
    h("h3", "Check on the plant"),
    h("p", label.signs),
    alike.length &&
      fold(
        "What it is mistaken for",
        h(
          "dl",
          alike.map((each) => [h("dt", each.display_name), h("dd", each.signs)]),
        ),
      ),
    h("p.quiet.small", "These descriptions are model-written. No pathologist has checked them."),
  );
}

/** The labels' probabilities, without those too small to matter. */
export function chances({ predictions }) {
  return predictions
    .filter(({ probability }) => probability >= LEAST_CHANCE)
    .map(({ display_name, probability }) =>
      h(
        "div.chance",
        h("span", display_name),
        h("span", chance(probability)),
        meter(`Chance of ${display_name}`, probability),
      ),
    );
}

function meter(name, share) {
  const value = Math.round(100 * share);
  const element = h("div.meter", { role: "meter", "aria-label": name, "aria-valuenow": value });
  element.style.setProperty("--share", `${100 * share}%`);
  return element;
}
