"""Runs a bundle's TFLite files in this process."""

import contextlib
import os
import queue
import threading
from collections.abc import Iterator

import numpy as np
from ai_edge_litert.interpreter import Interpreter, SignatureRunner

from leafscope.models.bundle import Bundle
from leafscope.models.runtime import Floats

_first_start = threading.Lock()


class LiteRTRuntime:
    """An interpreter serves one thread at a time, so each pass has a pool that grows on demand."""

    def __init__(self, bundle: Bundle) -> None:
        names = [each.name for each in bundle.manifest.passes]
        # Read once, so that a pass's interpreters share it, and a file that changes harms nothing.
        self._models = {name: bundle.file(f"{name}.tflite").read_bytes() for name in names}
        self._idle = {name: queue.SimpleQueue[SignatureRunner]() for name in names}
        with _without_greeting(), self._runner(names[0]):
            pass

    def run(self, name: str, inputs: Floats) -> dict[str, Floats]:
        # On a CPU a batch is no faster, and singly a photo gets the same answer in any company.
        with self._runner(name) as runner:
            (key,) = runner.get_input_details()
            outputs = [runner(**{key: each[None]}) for each in inputs]
        if len(outputs) == 1:  # Spares copying a mask's logits.
            return dict(outputs[0])
        return {key: np.concatenate([each[key] for each in outputs]) for key in outputs[0]}

    @contextlib.contextmanager
    def _runner(self, name: str) -> Iterator[SignatureRunner]:
        try:
            runner = self._idle[name].get_nowait()
        except queue.Empty:
            interpreter = Interpreter(model_content=self._models[name], num_threads=1)
            interpreter.allocate_tensors()
            runner = interpreter.get_signature_runner()
        yield runner
        self._idle[name].put(runner)


@contextlib.contextmanager
def _without_greeting() -> Iterator[None]:
    """A process's first interpreter greets standard error from C, and no setting stops that."""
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
