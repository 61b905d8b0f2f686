"""Loads a model bundle, with the runtime that executes it in this process."""

from functools import cache
from pathlib import Path

from leafscope.models.bundle import SHIPPED, Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope.models.manifest import TaskName

_SHIPPED_FOR = {
    "detection": "finder",
    "classification": "classifier",
    "segmentation": "segmenter",
    "generation": "generator",
}


def load(task: TaskName, folder: Path | None) -> tuple[Bundle, LiteRTRuntime]:
    """Open the bundle in `folder` with its runtime.

    With no folder it is the shipped bundle for the task, which each process loads only once.
    """
    if folder is None:
        return _shipped(task)
    bundle = Bundle.open(folder, task)
    return bundle, LiteRTRuntime(bundle)


@cache
def _shipped(task: TaskName) -> tuple[Bundle, LiteRTRuntime]:
    return load(task, SHIPPED[_SHIPPED_FOR[task]])
