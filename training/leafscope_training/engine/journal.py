"""Logs each epoch's figures to TensorBoard, and formats them for the terminal."""

from dataclasses import asdict

from tensorboardX import SummaryWriter

from leafscope_training.engine.checkpoints import Epoch
from leafscope_training.engine.passes import PassJob
from leafscope_training.engine.task import TrainedPass


def record(job: PassJob, trained: TrainedPass, epoch: Epoch) -> str:
    """Log one finished epoch for TensorBoard, and return a line about it to print."""
    figures = asdict(epoch) | job.task.review(trained, epoch.number, job.out)
    del figures["number"]
    listed = ", ".join(f"{name} {value:.4f}" for name, value in figures.items())
    # A file is named by the second in which it was opened, so quick epochs need their own suffix.
    folder, suffix = job.out / "tensorboard" / job.recipe.name, f".{epoch.number:06}"
    with SummaryWriter(str(folder), filename_suffix=suffix) as writer:
        for name, value in figures.items():
            writer.add_scalar(name, value, epoch.number)
    return f"{job.recipe.name}, epoch {epoch.number} of {job.recipe.all_epochs}: {listed}"
