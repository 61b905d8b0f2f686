"""Chooses the devices, threads and numeric precision that this process trains with."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from leafscope.errors import SetupError
from leafscope.models.litert import TFLiteModel, encode
from leafscope_training.bundling.conversion import trunk_tflite
from leafscope_training.engine.cache import Transform
from leafscope_training.engine.examples import Inputs
from leafscope_training.networks.network import Network

_FIRST_WITH_BFLOAT16 = (8, 0)


@cache
def local_strategy(kind: str = "GPU") -> tf.distribute.Strategy:
    """Train on all of this process's devices of one kind, with a copy of the model on each.

    A process keeps one strategy: a second would reuse the first one's all-reduce keys, and fail
    on a model of another shape.
    """
    found = [each.name for each in tf.config.list_logical_devices(kind)]
    return tf.distribute.MirroredStrategy(found) if found[1:] else tf.distribute.get_strategy()


def worker_strategy(gpus: int) -> tf.distribute.Strategy:
    """Train together with the other workers that `TF_CONFIG` lists.

    Workers with GPUs sum their gradients with NCCL, which TensorFlow uses only when asked to.
    """
    ways = tf.distribute.experimental.CommunicationImplementation
    options = tf.distribute.experimental.CommunicationOptions(
        implementation=ways.NCCL if gpus else ways.AUTO
    )
    return tf.distribute.MultiWorkerMirroredStrategy(communication_options=options)


def check_gpus(given: int) -> None:
    """Raise an error if this worker was given GPUs that TensorFlow cannot use.

    TensorFlow would silently train on the CPU, beside GPUs that are being paid for.
    """
    if given and not tf.config.list_physical_devices("GPU"):
        raise SetupError(
            "this worker has a GPU that TensorFlow cannot use; install the gpu extra, or build "
            "the image with GPU=1"
        )


def limit_threads(count: int) -> None:
    """Limit TensorFlow's threads, unless it has already started. With 0 it takes every core."""
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(count)


def best_policy() -> str:
    """Choose Keras's dtype policy: mixed precision on GPUs, and float32 on a CPU."""
    details = map(tf.config.experimental.get_device_details, tf.config.get_visible_devices("GPU"))
    if not (generations := [each.get("compute_capability", (0, 0)) for each in details]):
        return "float32"
    return "mixed_bfloat16" if min(generations) >= _FIRST_WITH_BFLOAT16 else "mixed_float16"


@contextmanager
def building_in(policy: str) -> Iterator[None]:
    """Give a dtype policy to the layers made in a `with` block. Later ones use float32."""
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy("float32")


def frozen(network: Network, precision: str) -> Transform:
    """Return a function that runs the network's frozen trunk on one image, for caching.

    On a CPU, LiteRT runs the trunk nearly twice as fast as TensorFlow does.
    """
    trunk: keras.Model = network.trunk
    size = trunk.input_shape[1]
    on_gpu = tf.function(lambda image: trunk(tf.image.resize(image[None], (size, size), "area")))
    # Converted on first use, since a cache that is full never needs it.
    on_cpu, loading = cache(lambda: TFLiteModel(trunk_tflite(network, precision))), threading.Lock()

    def run(image: NDArray[Any]) -> Inputs:
        if tf.config.get_visible_devices("GPU"):
            output = on_gpu(image)
        else:
            with loading:
                model = on_cpu()
            output = encode(model, image, size)
        encoded = np.asarray(output[0], np.float16)
        return (image, encoded) if network.top_sees_pixels else encoded

    return run
