"""Converts trained Keras networks to TFLite files and SavedModels."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import keras
import tensorflow as tf

from leafscope.classification.occlusion import WITHOUT_PATCH
from leafscope.models.bundle import SHIPPED_ENCODERS
from leafscope.models.manifest import TaskName
from leafscope_training.networks.network import Network

_INPUT_NAMES = {4: "images", 3: "tokens", 2: "codes"}
"""By the number of dimensions."""


def outputs_of(network: Network, task: TaskName) -> keras.Model:
    """Build the network's head with named outputs: `logits` and `features`, or `images`."""
    outputs = {"images" if task == "generation" else "logits": network.served.output}
    if task == "classification" or network.features is not None:
        last = network.top.layers[-1]
        outputs["features"] = last.input if network.features is None else network.features
    if network.features_without_patch is not None:
        outputs[WITHOUT_PATCH] = network.features_without_patch
    return keras.Model(network.served.input, outputs)


def serving_model(network: Network, task: TaskName) -> keras.Model:
    """Build the full model that is served: the trunk, and the head with its named outputs."""
    return Network(outputs_of(network, task), network.trunk).full_model()


def write_saved_model(models: Mapping[str, keras.Model], folder: Path, batch: int | None) -> None:
    """Write the models as one SavedModel, with a signature for each."""
    archive = keras.export.ExportArchive()
    for name, model in models.items():
        archive.track(model)
        inputs = [
            tf.TensorSpec((batch, *each.shape[1:]), tf.float32, _INPUT_NAMES[len(each.shape)])
            for each in model.inputs
        ]
        archive.add_endpoint(name, _inference(model), inputs)
    archive.write_out(str(folder), verbose=False)


def tflite(model: keras.Model, precision: str) -> bytes:
    """Convert a model to TFLite. `precision` is that of its weights; inputs stay float32."""
    with tempfile.TemporaryDirectory() as folder:
        # With a fixed batch every shape is constant, so XNNPACK can run the whole graph.
        write_saved_model({"serving_default": model}, Path(folder), batch=1)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        if precision != "float32":
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if precision == "float16":
            converter.target_spec.supported_types = [tf.float16]
        return bytes(converter.convert())


def trunk_tflite(network: Network, precision: str) -> bytes:
    """Convert a network's trunk to TFLite, or read the shipped file if it is the shared encoder."""
    if network.encoder is None:
        return tflite(network.trunk, precision)
    return (SHIPPED_ENCODERS / network.encoder.file).read_bytes()


def _inference(model: keras.Model) -> object:
    return lambda *inputs: model(list(inputs) if inputs[1:] else inputs[0], training=False)
