"""Runs a bundle's TFLite files in this process."""

import contextlib
import os
import queue
import threading
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter, SignatureRunner

from leafscope.execution.parallel import map_with_help
from leafscope.models.bundle import Bundle
from leafscope.models.runtime import Floats

_first_start = threading.Lock()


class TFLiteModel:
    """Runs one TFLite file, from any thread.

    An interpreter serves one thread at a time, so there is a pool that grows on demand.
    """

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._idle = queue.SimpleQueue[tuple[SignatureRunner, list[str]]]()

    def run(self, **inputs: Floats) -> dict[str, Floats]:
        """Run it on a batch of one. Inputs that the model does not take are ignored."""
        try:
            runner, names = self._idle.get_nowait()
        except queue.Empty:
            runner, names = self._new_runner()
        outputs = dict(runner(**{name: inputs[name] for name in names}))
        self._idle.put((runner, names))
        return outputs

    def _new_runner(self) -> tuple[SignatureRunner, list[str]]:
        with _without_greeting():
            interpreter = Interpreter(model_content=self._content, num_threads=1)
            interpreter.allocate_tensors()
        runner = interpreter.get_signature_runner()
        return runner, list(runner.get_input_details())


@dataclass(frozen=True)
class _EncoderRun:
    encoder: TFLiteModel
    images: Floats
    tokens: Floats


_first_run: ContextVar[list[_EncoderRun]] = ContextVar("first_run")
# By checksum, so that the bundles which have the same encoder hold it in memory only once.
_loaded = WeakValueDictionary[str, TFLiteModel]()


class LiteRTRuntime:
    """Runs each pass of a bundle: its encoder, if it has one, and then its own file."""

    def __init__(self, bundle: Bundle) -> None:
        self._passes = {each.name: each for each in bundle.manifest.passes}
        files = [file for each in self._passes.values() for file in each.tflite_files]
        # Read now, so that a file which changes later harms nothing.
        self._models = {
            file: _load(bundle.file(file), bundle.manifest.checksums[file]) for file in files
        }

    def run(
        self, name: str, inputs: Floats, encoder_inputs: Floats | None = None
    ) -> dict[str, Floats]:
        """Run a pass on a batch. Its encoder takes `encoder_inputs`, or else the same images."""
        network = self._passes[name]
        for_encoder = inputs if encoder_inputs is None else encoder_inputs

        def run_one(index: int) -> dict[str, Floats]:
            named = {"images" if inputs.ndim == 4 else "codes": inputs[index, None]}
            if encoder := network.encoder:
                model = self._models[encoder.file]
                named["tokens"] = encode(model, for_encoder[index], encoder.input_size)
            return self._models[network.tflite_files[-1]].run(**named)

        # On a CPU a batch is no faster, and singly a photo gets the same answer in any company.
        # Only the encoder is slow enough to be worth another thread's help.
        outputs = list((map_with_help if network.encoder else map)(run_one, range(len(inputs))))
        if len(outputs) == 1:  # Spares copying a mask's logits.
            return outputs[0]
        return {key: np.concatenate([each[key] for each in outputs]) for key in outputs[0]}


@contextlib.contextmanager
def reusing_first_encoding() -> Iterator[None]:
    """Within this block, keep the first encoder run, and reuse it if the same image comes again.

    The finder starts by encoding the whole photo, and in clutter the classifier needs that too.
    """
    token = _first_run.set([])
    try:
        yield
    finally:
        _first_run.reset(token)


def encode(encoder: TFLiteModel, image: Floats, size: int) -> Floats:
    """Run an encoder on one image, resized to `size`, and return its tokens as a batch of one."""
    resized = cv2.resize(np.asarray(image, np.float32), (size, size), interpolation=cv2.INTER_AREA)
    images, kept = np.asarray(resized[None], np.float32), _first_run.get([])
    if kept and kept[0].encoder is encoder and np.array_equal(kept[0].images, images):
        return kept[0].tokens
    (tokens,) = encoder.run(images=images).values()
    if not kept:
        kept.append(_EncoderRun(encoder, images, tokens))
    return tokens


def _load(path: Path, checksum: str) -> TFLiteModel:
    return _loaded.get(checksum) or _loaded.setdefault(checksum, TFLiteModel(path.read_bytes()))


@contextlib.contextmanager
def _without_greeting() -> Iterator[None]:
    """Hide the line that LiteRT's first interpreter prints from C.

    No setting turns it off: `Environment`'s `min_logger_severity` does not reach `Interpreter`.
    """
    if not _first_start.acquire(blocking=False):
        yield
        return
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
