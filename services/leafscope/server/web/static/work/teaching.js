// Turns the strokes on all the photos into a correction, which only this browser keeps.

import { enqueue } from "./queue.js";
import { blobOf, call, formOf } from "./server.js";
import { photos, updatePage } from "./state.js";
import { regionField, uploadOf } from "./uploads.js";

/** Teach the segmenter, and measure the batch again with what it learnt. */
export async function teach() {
  const painted = [...photos.values()].filter(({ strokes }) => strokes.length);
  const uploads = await Promise.all(painted.map(uploadOf));
  const form = formOf({
    image: uploads.map(({ file }) => file),
    region: uploads.map((upload, index) => regionField(upload, painted[index].used.region)),
    strokes: painted.map(({ strokes }) => JSON.stringify(strokes)),
  });
  const { bundle_zip, ...correction } = await call("page/teach", form);
  useCorrection({ ...correction, bundle: blobOf(bundle_zip, "application/zip") });
}

/** With null, go back to the server's own segmenter. */
export function useCorrection(correction) {
  updatePage({ correction });
  // A photo with no overlay has no leaf to measure.
  enqueue([...photos.values()].filter(({ result, overlay }) => overlay || !result));
}
