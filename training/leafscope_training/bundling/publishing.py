"""Publishes a classifier as a new version in a TF Serving model repository."""

import hashlib
import io
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from leafscope.errors import SetupError
from leafscope.models.bundle import MANIFEST, Bundle
from leafscope.models.published import DIGEST, FILES, ROWS
from leafscope.storage.outputs import atomic_write
from leafscope_training.bundling.export import SAVED_MODEL, export


def publish(bundle: Bundle, folder: Path) -> Path:
    """Write `folder/VERSION`, whole or not at all. `folder` is TF Serving's base path.

    TF Serving takes the highest number, so a bundle whose own version is not above the rest gets
    the next. A folder such as `3.withdrawn` is not served, and keeps its number from being reused.
    """
    if bundle.manifest.task != "classification":
        raise SetupError("only a classifier runs on TF Serving")
    taken = [int(each.stem) for each in folder.glob("*") if each.stem.isdecimal()]
    target = folder / str(max(bundle.manifest.version, max(taken, default=0) + 1))
    with tempfile.TemporaryDirectory() as scratch, atomic_write(target, replace=False) as draft:
        if not (bundle.folder / SAVED_MODEL).is_dir():
            export(bundle, Path(scratch) / "bundle")
            bundle = Bundle.open(Path(scratch) / "bundle")
        for name in bundle.manifest.checksums:
            bundle.file(name)
        model = tf.saved_model.load(str(bundle.folder / SAVED_MODEL))
        tf.saved_model.save(model, str(draft), _signatures(model, bundle))
        _write_warm_up(bundle, draft / "assets.extra" / "tf_serving_warmup_requests")
    return target


def _signatures(model: Any, bundle: Bundle) -> dict[str, Any]:
    manifest = bundle.manifest.model_dump_json()
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr(MANIFEST, manifest)
        for each in bundle.manifest.passes:
            for name in (each.prototypes_file, *[each.last_layer_file] * each.teachable):
                files.write(bundle.file(name), name)
    digest = hashlib.sha256(manifest.encode()).hexdigest()

    def signature(outputs: Any, inputs: tf.TensorSpec) -> Any:
        def run(batch: tf.Tensor) -> dict[str, tf.Tensor]:
            return {**outputs(batch), DIGEST: tf.fill(tf.shape(batch)[:1], digest)}

        return tf.function(run, autograph=False).get_concrete_function(inputs)

    rows = tf.TensorSpec((None,), tf.int32, ROWS)
    signatures = {
        DIGEST: signature(lambda _: {}, rows),
        FILES: signature(lambda batch: {FILES: tf.fill(tf.shape(batch), archive.getvalue())}, rows),
    }
    for each in bundle.manifest.passes:
        images = tf.TensorSpec((None, each.input_size, each.input_size, 3), tf.float32, "images")
        signatures[each.name] = signature(model.signatures[each.name], images)
    return signatures


def _write_warm_up(bundle: Bundle, path: Path) -> None:
    """Write the warm-up requests that TF Serving runs before it takes calls."""
    path.parent.mkdir()
    with tf.io.TFRecordWriter(str(path)) as writer:
        for each in bundle.manifest.passes:
            grey = np.full((1, each.input_size, each.input_size, 3), 128, np.float32)
            request = {
                "model_spec": {"signature_name": each.name},
                "inputs": {"images": tf.make_tensor_proto(grey)},
            }
            writer.write(PredictionLog(predict_log={"request": request}).SerializeToString())
