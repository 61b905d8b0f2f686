"""Finds the class that implements a recipe's `task`."""

from collections.abc import Callable
from pathlib import Path

from leafscope_training.classification.task import ClassificationTask
from leafscope_training.detection.task import DetectionTask
from leafscope_training.engine.task import Task
from leafscope_training.generation.task import GenerationTask
from leafscope_training.recipes.recipe import Recipe
from leafscope_training.segmentation.task import SegmentationTask

_TASKS: dict[str, Callable[[Path, Recipe], Task]] = {
    "classification": ClassificationTask,
    "detection": DetectionTask,
    "generation": GenerationTask,
    "segmentation": SegmentationTask,
}


def task_for(recipe: Recipe, data: Path) -> Task:
    """Build the recipe's task on a dataset, ready to be sent to workers."""
    task = _TASKS[recipe.task](data.absolute(), recipe)
    _ = task.data_digest  # It reads every photo, so it is worked out once, here.
    return task
