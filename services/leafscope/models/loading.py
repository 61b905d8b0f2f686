"""Opens a bundle to run in this process. This is the one place that picks its runtime."""

from pathlib import Path

from leafscope.models.bundle import SHIPPED, Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope.models.manifest import Task
from leafscope.models.runtime import Runtime

_SHIPPED_FOR = {
    "classification": "classifier",
    "segmentation": "segmenter",
    "generation": "generator",
}


def load(task: Task, folder: Path | None) -> tuple[Bundle, Runtime]:
    """With no folder, the shipped bundle for the task."""
    bundle = Bundle.open(folder or SHIPPED[_SHIPPED_FOR[task]], task)
    return bundle, LiteRTRuntime(bundle)
