// The tool for correcting a measurement with strokes. Each stroke has the photo measured again.

import { enqueue } from "../work/queue.js";
import { update } from "../work/state.js";
import { button, fill, h, write } from "./dom.js";
import { teachButton } from "./correction.js";
import { shape } from "./viewer.js";
import { percent, titled } from "./words.js";

const BRUSHES = ["lesion", "healthy", "background"];
const MOVE = "move";
// As the server takes them, a stroke's points are shares of the photo's width and height, and its
// width is a share of the longer side.
const rounded = (share) => Number(share.toFixed(4));

export function paintingTool(photo, figure, close) {
  const [{ viewer }, { width, height }] = [figure, photo.size];
  const [marks, brushes, actions] = [shape("g", {}), h("div.segments"), h("div.row")];
  const reading = h("p.reading", { role: "status" });
  const slider = h("input", { type: "range", min: 4, max: 80, value: 20 });
  let [brush, stroke] = [BRUSHES[0], null];

  const pointOf = ({ x, y }) => [rounded(x / width), rounded(y / height)];
  const tool = {
    name: "paint",
    press(point) {
      stroke = {
        tissue: brush,
        width: slider.value / 1000 / viewer.zoom,
        points: [pointOf(point)],
      };
      drawStrokes();
    },
    drag(point) {
      if (!stroke) return;
      const [[x, y], [lastX, lastY]] = [pointOf(point), stroke.points.at(-1)];
      if (Math.hypot(x - lastX, y - lastY) < stroke.width / 4) return;
      stroke.points.push([x, y]);
      marks.lastChild.replaceWith(line(stroke));
    },
    release() {
      if (stroke) setStrokes([...photo.strokes, stroke]);
      stroke = null;
    },
  };

  function line({ tissue, width: share, points }) {
    // The first point is repeated, so that a single tap shows as a dot.
    const places = [points[0], ...points].map(([x, y]) => `${x * width},${y * height}`);
    return shape("polyline", {
      class: `stroke-${tissue}`,
      points: places.join(" "),
      "stroke-width": share * Math.max(width, height),
    });
  }

  function setStrokes(strokes) {
    update(photo, { strokes });
    enqueue([photo]);
  }

  function drawStrokes() {
    fill(
      marks,
      [...photo.strokes, stroke].map((each) => each && line(each)),
    );
  }

  function choose(name) {
    brush = name;
    viewer.setTool(name === MOVE ? null : tool);
    fill(
      brushes,
      [...BRUSHES, MOVE].map((each) =>
        button(titled(each), () => choose(each), {
          class: `brush-${each}`,
          "aria-pressed": `${each === name}`,
        }),
      ),
    );
  }

  function draw() {
    const {
      strokes,
      status,
      result: { severity, severity_reason },
    } = photo;
    const measured = severity ? `${percent(severity.percent)} affected` : severity_reason;
    write(reading, status === "idle" ? measured : "Measuring…");
    drawStrokes();
    fill(
      actions,
      button("Undo", () => setStrokes(strokes.slice(0, -1)), { disabled: !strokes.length }),
      button("Remove strokes", () => setStrokes([]), { disabled: !strokes.length }),
      photo.canTeach && teachButton(strokes.length > 0),
      button("Done", close),
    );
  }

  choose(brush);
  figure.useMarks(marks, "lesions");
  viewer.focus();
  const hint = photo.canTeach
    ? "Paint over what is wrong. Once you have marked both lesion and healthy leaf, tissue that looks alike follows."
    : "Paint over what is wrong. This server cannot be taught, so a stroke changes only what it covers.";
  return {
    draw,
    element: h(
      "section.tool",
      { "aria-label": "Correct the lesions" },
      brushes,
      h("div.row", h("label.slider", "Brush size", slider), reading),
      actions,
      h("p.quiet", hint),
    ),
  };
}
