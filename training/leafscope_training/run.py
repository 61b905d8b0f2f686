"""From a recipe and a dataset to a bundle."""

from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Label, Manifest, Pass
from leafscope_training.classification.task import ClassificationTask
from leafscope_training.conversion import serving_model, tflite
from leafscope_training.export import new_bundle_folder, stored_network
from leafscope_training.passes import TrainedPass, train_pass
from leafscope_training.recipe import Recipe
from leafscope_training.segmentation.task import SegmentationTask


def train(recipe: Recipe, data: Path, out: Path) -> Bundle:
    """Train into `out/bundle`. Run again, it resumes from the checkpoints in `out/work`."""
    kind = ClassificationTask if recipe.task == "classification" else SegmentationTask
    task = kind(data, recipe.seed)
    console = Console(stderr=True, soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True) as progress:
        trained = [train_pass(p, task, out / "work", recipe.seed, progress) for p in recipe.passes]

    console.print("converting, and checking on the validation split")
    with new_bundle_folder(out / "bundle") as folder:
        manifest = Manifest(
            format_version=1,
            name=recipe.name,
            version=recipe.version,
            task=recipe.task,
            labels=[Label(label=label, display_name=label) for label in task.labels],
            passes=[_write_pass(each, recipe, len(task.labels), folder) for each in trained],
            recipe=recipe.model_dump(mode="json"),
            data_digest=task.data_digest,
        )
        Bundle.seal(folder, task.finish(Bundle.seal(folder, manifest), recipe, trained))
    return Bundle.open(out / "bundle")


def _write_pass(trained: TrainedPass, recipe: Recipe, classes: int, folder: Path) -> Pass:
    name = trained.recipe.name
    trained.network.save_weights(weights := folder / f"{name}.weights.npz")
    # Rebuilt from the stored weights, so that every format of the model holds the same ones.
    model = serving_model(stored_network(trained.recipe, classes, weights), recipe.task)
    (folder / f"{name}.tflite").write_bytes(tflite(model, trained.recipe.precision))
    return Pass(name=name, input_size=model.input_shape[1], parameters=model.count_params())
