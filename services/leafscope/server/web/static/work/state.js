// All that the page knows. Every change goes through here, to be stored and then drawn.
//
// A photo has these fields:
//   id, name, added  `identity` tells whether a file that is added later is the same one.
//   file             Absent after a reload if it was too large to keep.
//   status           "waiting", "working" or "idle".
//   wanted, used     The { crop, scale, region } last asked for, and those that gave `result`.
//   result           The latest diagnosis, with boxes in pixels of the full-size photo.
//   failure          Why the latest try gave no result. An earlier result is kept.
//   size, shrink     The upright { width, height }, and the factor by which it was sent smaller.
//   overlay, preview, thumbnail
//   strokes          What the user painted on it. `canTeach` is whether the server learns from it.
//   plant            An id that the photos of one plant share. `plantAnswer` combines them.

import * as storage from "./storage.js";

export const LARGEST_KEPT_FILE = 25e6;
const CORRECTION = "correction";

export const photos = new Map();
export const page = {
  selected: null,
  /** The classifier's labels and crops, once the server has given them. */
  model: null,
  /** "missing", "wrong" or "checking" while the server refuses the API key. */
  keyTrouble: null,
  /** What the segmenter was taught from strokes. It is sent with every photo. */
  correction: null,
  isTeaching: false,
  notice: "",
};

const watchers = [];
let changed = null;

/** Call `draw` once a frame while things change, with the set of the photos that did. */
export function watch(draw) {
  watchers.push(draw);
}

function announce(photo) {
  if (!changed) {
    changed = new Set();
    requestAnimationFrame(() => {
      const batch = changed;
      changed = null;
      for (const draw of watchers) draw(batch);
    });
  }
  if (photo) changed.add(photo);
}

function warnUnsaved() {
  updatePage({
    notice: "This browser cannot store the results. Download the CSV before you leave.",
  });
}

export function updatePage(changes) {
  Object.assign(page, changes);
  if ("correction" in changes) storage.save(CORRECTION, { correction: page.correction }).catch(warnUnsaved);
  announce();
}

export function update(photo, changes) {
  if (!photos.has(photo.id)) return;
  Object.assign(photo, changes);
  const { file, ...fields } = changes;
  storage.save(photo.id, fields).catch(warnUnsaved);
  // A file is saved apart, so that a full disk loses only it. The card then asks for it again.
  if (file?.size <= LARGEST_KEPT_FILE) storage.saveFile(photo.id, file).catch(() => {});
  announce(photo);
}

let lastAdded = 0;

export function create(fields) {
  lastAdded = Math.max(lastAdded + 1, Date.now());
  const photo = { id: `${lastAdded}-${Math.random()}` };
  photos.set(photo.id, photo);
  update(photo, { id: photo.id, added: lastAdded, plant: photo.id, strokes: [], ...fields });
  return photo;
}

export function forget(photo) {
  photos.delete(photo.id);
  storage.erase(photo.id).catch(warnUnsaved);
  announce(photo);
}

export async function forgetAll() {
  photos.forEach(announce);
  photos.clear();
  Object.assign(page, { selected: null, correction: null, notice: "" });
  await storage.erase().catch(warnUnsaved);
}

export async function restore() {
  const records = await storage.load().catch(warnUnsaved);
  // A record has no id if another tab removed the photo while this one was still writing to it.
  const stored = [...(records?.values() ?? [])].filter((record) => record.id);
  for (const photo of stored.sort((a, b) => a.added - b.added)) {
    photos.set(photo.id, photo);
    announce(photo);
  }
  Object.assign(page, { selected: stored.at(-1), correction: records?.get(CORRECTION)?.correction });
  announce();
}

export function photosOfPlant({ plant }) {
  return [...photos.values()].filter((photo) => photo.plant === plant);
}
