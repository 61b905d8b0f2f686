"""Saves and restores training checkpoints, so that an interrupted run can resume."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from leafscope.storage.outputs import atomic_write

_FILE = "checkpoint.npz"


@dataclass(frozen=True)
class Epoch:
    """The mean losses and validation score of one epoch. A higher score is better."""

    number: int
    train_loss: float
    val_loss: float
    val_score: float


@dataclass(frozen=True)
class State:
    """A checkpoint: the weights, the optimiser's state and the epochs so far.

    It holds plain arrays, so that a run may resume on other devices than it began on.
    """

    step: int
    epochs: list[Epoch]
    model: list[NDArray[Any]]
    optimizer: list[NDArray[Any]]

    @classmethod
    def read(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as stored:
            epochs = [Epoch(int(number), *means) for number, *means in stored["epochs"].tolist()]
            model, optimizer = (
                [stored[name] for name in stored if name.startswith(part)]
                for part in ("model", "optimizer")
            )
            return cls(int(stored["step"]), epochs, model, optimizer)

    def write(self, folder: Path) -> None:
        arrays: dict[str, Any] = {"step": self.step, "epochs": [*map(astuple, self.epochs)]}
        for part in ("model", "optimizer"):
            arrays |= {f"{part}{index}": each for index, each in enumerate(getattr(self, part))}
        with atomic_write(folder / _FILE) as draft:
            np.savez(draft, **arrays)


class Checkpoints(Protocol):
    """A store for a run's latest checkpoint."""

    def latest(self) -> State | None: ...

    def save(self, state: State) -> None: ...


@dataclass(frozen=True)
class FolderCheckpoints:
    """Keeps the latest checkpoint in a folder."""

    folder: Path

    def latest(self) -> State | None:
        return State.read(self.folder) if (self.folder / _FILE).exists() else None

    def save(self, state: State) -> None:
        state.write(self.folder)
