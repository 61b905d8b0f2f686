"""Trains a recipe's networks on a dataset, converts them, and writes the model bundle."""

from collections.abc import Callable
from pathlib import Path

from rich.progress import Progress

from leafscope.models.bundle import Bundle, replaceable_bundle
from leafscope.models.manifest import FORMAT_VERSION, Label, Manifest, Pass
from leafscope_training.bundling.conversion import outputs_of, serving_model, tflite, trunk_tflite
from leafscope_training.bundling.export import new_bundle_folder, stored_network
from leafscope_training.engine import journal
from leafscope_training.engine.passes import PassJob
from leafscope_training.engine.progress import progress_bars
from leafscope_training.engine.task import TrainedPass
from leafscope_training.launch.registry import task_for
from leafscope_training.recipes.recipe import Recipe


def train(
    recipe: Recipe, data: Path, out: Path, delegate: Callable[[list[PassJob]], None] | None = None
) -> Bundle:
    """Train into `out/bundle`. Run again, it resumes from the checkpoints in `out/work`.

    `delegate`, if given, runs the epochs elsewhere (on Ray) and leaves checkpoints in `out`.
    """
    replaceable_bundle(out / "bundle", recipe.name, recipe.task)
    task = task_for(recipe, data)
    jobs = [PassJob(each, task, recipe.seed, out.absolute()) for each in recipe.passes]
    if delegate:
        delegate(jobs)
    with progress_bars() as progress:
        trained = [train_pass(job, progress) for job in jobs]

    progress.console.print("converting, and checking the files that will be served")
    with new_bundle_folder(out / "bundle", recipe) as folder:
        manifest = Manifest(
            format_version=FORMAT_VERSION,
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


def train_pass(job: PassJob, progress: Progress) -> TrainedPass:
    """Train one network in this process, for the epochs that it has left."""
    trained, trainer = job.start(progress)
    for epoch in trainer.epochs(progress):
        progress.console.print(journal.record(job, trained, epoch))
    return trained


def _write_pass(trained: TrainedPass, recipe: Recipe, classes: int, folder: Path) -> Pass:
    name = trained.recipe.name
    trained.network.save_weights(weights := folder / f"{name}.weights.npz")
    # Rebuilt from the stored weights, so that every format of the model holds the same ones.
    network, precision = stored_network(trained.recipe, classes, weights), trained.recipe.precision
    whole = serving_model(network, recipe.task)
    if network.encoder:
        (folder / network.encoder.file).write_bytes(trunk_tflite(network, precision))
    own = outputs_of(network, recipe.task) if network.encoder else whole
    (folder / f"{name}.tflite").write_bytes(tflite(own, precision))
    return Pass(
        name=name,
        input_size=network.input_size,
        parameters=whole.count_params(),
        encoder=network.encoder,
        views=trained.recipe.views,
    )
