"""Compares the coarse-to-fine search with plain random search that gets as many epochs.

So that ten searches take minutes, a trial trains a small scikit-learn head on cached features, and
the search's own searcher and scheduler are driven in this process, with no Ray cluster.
"""

import math
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ray.tune.schedulers import TrialScheduler
from ray.tune.search import Searcher
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read, resize
from leafscope.storage.outputs import atomic_write
from leafscope_training.classification.examples import epoch_of
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.engine import devices
from leafscope_training.networks.registry import build
from leafscope_training.recipes.recipe import PassRecipe
from leafscope_tuning.dimensions import Dimension
from leafscope_tuning.experiment import scheduler_for
from leafscope_tuning.searcher import CoarseToFine
from leafscope_tuning.space import PAPER, Space, paper_recipe
from leafscope_tuning.state import Search

FEATURES = Path("runs/search/features.npz")
TRUNK = PassRecipe(network="efficientnet_pooled", size=160, epochs=1, per_class=20)
COMPONENTS, HIDDEN_UNITS, EPOCHS = 128, 64, 27
SEEDS = range(201, 206)
"""Kept for the figures in the docs. Try a change on other seeds, given after the data's folder."""

type Splits = dict[str, tuple[NDArray[np.float32], NDArray[np.int64]]]
"""Each split's features and label indices."""


@dataclass(frozen=True)
class SearchResult:
    """A search's total epochs of training, and its best trial's top-1 accuracy in percent."""

    epochs: int
    val: float
    test: float


@dataclass(frozen=True)
class RunningTrial:
    """A stand-in for Ray Tune's trial, with only the field that a scheduler reads."""

    trial_id: str


def cached_features(data: Path) -> Splits:
    """Encode the photos with a frozen EfficientNet, once, and reduce the features by PCA."""
    if not FEATURES.exists():
        known = [photo for photo in read_manifest(data) if not photo.is_other_crop]
        photos = epoch_of([photo for photo in known if photo.split == "train"], TRUNK, seed=0)
        photos += [photo for photo in known if photo.split != "train"]
        trunk = devices.frozen(build(TRUNK, 2, TRUNK.size), TRUNK.precision)
        encoded = in_parallel(lambda p: trunk(resize(read(p.path), TRUNK.size, TRUNK.size)), photos)
        features = np.array(list(encoded), np.float32)
        splits = np.array([photo.split for photo in photos])
        reduction = make_pipeline(StandardScaler(), PCA(COMPONENTS, whiten=True, random_state=0))
        features = reduction.fit(features[splits == "train"]).transform(features)
        _, labels = np.unique([photo.label for photo in photos], return_inverse=True)
        with atomic_write(FEATURES) as draft:
            np.savez(draft, features=features, labels=labels, splits=splits)
    with np.load(FEATURES) as saved:
        features, labels, splits = saved["features"], saved["labels"], saved["splits"]
    return {name: (features[splits == name], labels[splits == name]) for name in set(splits)}


def head_space() -> Space:
    """Adapt the paper's search space to scikit-learn: no RMSprop, and L2 in place of dropout."""
    paper = Space.load(PAPER)
    dimensions = {name: each for name, each in paper.dimensions.items() if name != "dropout"}
    dimensions["optimizer"] = Dimension(choices=["adam", "sgd"])
    dimensions["weight_decay"] = Dimension(low=1e-5, high=10, log=True)
    narrow = [[name.replace("dropout", "weight_decay") for name in names] for names in paper.narrow]
    return paper.model_copy(update={"dimensions": dimensions, "narrow": narrow, "epochs": EPOCHS})


def head_with(settings: dict[str, Any], seed: int) -> MLPClassifier:
    """Build an untrained head with a trial's settings."""
    return MLPClassifier(
        (HIDDEN_UNITS,),
        solver=settings["optimizer"],
        alpha=settings["weight_decay"],
        batch_size=settings["batch_size"],
        learning_rate_init=settings["learning_rate"],
        momentum=settings["momentum"],
        random_state=np.random.RandomState(seed),  # An integer would repeat one shuffle.
    )


def train(
    head: MLPClassifier, splits: Splits, scheduler: TrialScheduler, trial: RunningTrial
) -> dict[str, Any]:
    """Train until the last epoch or until the scheduler says to stop. Returns the last report."""
    scheduler.on_trial_add(None, trial)
    classes, scores = np.unique(splits["train"][1]), list[float]()
    for epoch in range(1, EPOCHS + 1):
        try:
            with np.errstate(over="raise", invalid="raise"):
                head.partial_fit(*splits["train"], classes=classes)
                scores.append(head.score(*splits["val"]))
        except FloatingPointError:
            return {"status": "diverged", "scores": scores}
        report = {"epoch": epoch, "score": scores[-1], "scores": scores}
        if scheduler.on_trial_result(None, trial, report) == TrialScheduler.STOP:
            break
    return report


def run_search(space: Space, splits: Splits, seed: int) -> SearchResult:
    """Run one search, a trial at a time. The seed draws the trials and starts the weights."""
    search = Search(format_version=1, recipe=paper_recipe(), space=space, seed=seed, data_digest="")
    searcher, scheduler, heads = CoarseToFine(search), scheduler_for(space), {}
    for name in map(str, count()):
        if (config := searcher.suggest(name)) == Searcher.FINISHED:
            break
        assert isinstance(config, dict)
        head = heads[config["number"]] = head_with(config["settings"], seed)
        searcher.on_trial_complete(name, train(head, splits, scheduler, RunningTrial(name)))
    best = search.ranked()[0]
    # A trial that diverged is charged for the epoch in which it did.
    epochs = sum(len(trial.scores) + (not trial.has_score) for trial in search.trials)
    return SearchResult(
        epochs, 100 * best.scores[-1], 100 * heads[best.number].score(*splits["test"])
    )


def main(data: Path, seeds: list[int]) -> None:
    splits, space = cached_features(data), head_space()
    print(", ".join(f"{len(labels)} {name} photos" for name, (_, labels) in sorted(splits.items())))
    print("Each cell is coarse to fine / random.\n")
    print("| Seed | Epochs | Best validation top-1, % | Its test top-1, % |")
    print("| ---: | ---: | ---: | ---: |")
    for seed in seeds:
        fine = run_search(space, splits, seed)
        plain = {"trials": math.ceil(fine.epochs / EPOCHS), "narrow": [], "stop_early": False}
        random = run_search(space.model_copy(update=plain), splits, seed)
        print(
            f"| {seed} | {fine.epochs} / {random.epochs} | {fine.val:.1f} / {random.val:.1f} "
            f"| {fine.test:.1f} / {random.test:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(seed) for seed in sys.argv[2:]] or list(SEEDS))
