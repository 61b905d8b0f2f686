// The calls that are made for one photo: its diagnosis, its plant's answer, and its explanation.

import { scaledBox } from "./boxes.js";
import { loadModel } from "./model.js";
import { blobOf, call, Failure, formOf } from "./server.js";
import { LARGEST_KEPT_FILE, page, photosOfPlant, update } from "./state.js";
import { drawn, regionField, sharperShrink, uploadOf } from "./uploads.js";

const THUMBNAIL_WIDTH = 96;
const jpeg = (base64) => (base64 ? blobOf(base64, "image/jpeg") : null);

/** Diagnose a photo as it is wanted, and then its plant, and store the results. */
export async function diagnose(photo, signal) {
  try {
    await diagnoseAlone(photo, signal);
  } catch (error) {
    // The plant's other photos may have left it to this one to combine them.
    if (error.kind === "refused") await combinePlant(photo, signal);
    throw error;
  }
  await combinePlant(photo, signal);
  if (photo.result.severity_failed) throw new Failure("The lesions could not be measured.");
}

async function diagnoseAlone(photo, signal) {
  const used = photo.wanted;
  let upload = await uploadOf(photo);
  let answer = await send(photo, upload, signal);
  const shrink = sharperShrink(upload, answer.diagnosis.leaves);
  if (shrink) {
    upload = await uploadOf({ ...photo, shrink });
    answer = await send(photo, upload, signal);
  }

  const { overlay_jpeg, ...result } = answer.diagnosis;
  for (const leaf of result.leaves) leaf.box = scaledBox(leaf.box, 1 / upload.shrink);
  const { width, height } = upload.shrink < 1 ? upload.header : answer;
  const [overlay, preview] = [jpeg(overlay_jpeg), jpeg(answer.preview_jpeg)];
  const thumbnail = await thumbnailOf(overlay ?? preview ?? upload.file);
  signal.throwIfAborted();
  update(photo, {
    result,
    used,
    overlay,
    thumbnail,
    size: { width, height },
    shrink: upload.shrink,
  });
  update(photo, { canTeach: answer.can_teach, ...(preview && { preview }) });
  if (result.model !== page.model?.model) loadModel();
}

/** A picture of the parts of a photo that the classifier looks at. */
export async function explanationOf(photo) {
  const form = formOf({ image: (await uploadOf(photo)).file, crop: photo.used.crop });
  return jpeg((await call("explain", form)).overlay_jpeg);
}

async function send(photo, upload, signal) {
  const { crop, scale, region } = photo.wanted;
  // Browsers agree only on how to show a JPEG.
  const canShowFile = upload.header && photo.file.size <= LARGEST_KEPT_FILE;
  const form = formOf({
    image: upload.file,
    image_id: photo.name,
    crop,
    region: regionField(upload, region),
    dpi: scale.dpi && scale.dpi * upload.shrink,
    reference_cm2: scale.reference_cm2,
    include_overlay: true,
    include_preview: !canShowFile && !photo.preview,
    strokes: photo.strokes.length ? JSON.stringify(photo.strokes) : null,
    correction: page.correction?.correction,
  });
  const answer = await call("page/diagnose", form, signal);
  if (!answer?.diagnosis) throw new Failure("Something other than Leafscope answered.");
  return answer;
}

async function combinePlant(photo, signal) {
  const all = photosOfPlant(photo);
  const members = all.filter((each) => each.result);
  // The last of a plant's photos to be diagnosed combines them.
  if (members.length < 2 || all.some((each) => each !== photo && each.status === "waiting")) return;
  const uploads = await Promise.all(members.map(uploadOf));
  const form = formOf({
    image: uploads.map(({ file }) => file),
    region: uploads.map((upload, index) => regionField(upload, members[index].used.region)),
    crop: photo.wanted.crop,
  });
  const { plant } = await call("diagnose-plant", form, signal);
  signal.throwIfAborted();
  for (const each of members)
    update(each, { plantAnswer: { ...plant, photoCount: members.length } });
}

function thumbnailOf(picture) {
  return drawn(picture, THUMBNAIL_WIDTH).then(
    (canvas) => canvas.toDataURL("image/jpeg"),
    () => null,
  );
}
