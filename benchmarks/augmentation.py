"""Measures how often augmented photos keep their label, and the basic transforms' speed."""

import os
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

from leafscope.augmentation.basic import BasicTransforms
from leafscope.augmentation.dcgan import Generator
from leafscope.client import Client
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import Pixels, read, resize
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest

_Batch = Callable[[list[Pixels]], object]


def labels_kept(photos: list[LabelledPhoto]) -> None:
    """Print how often the classifier gives each method's photos their intended label."""
    client = Client()

    def is_kept(job: tuple[bytes | Path, str]) -> bool:
        return client.classify(job[0]).predictions[0].label == job[1]

    def made(method: str, photo: LabelledPhoto) -> tuple[bytes, str]:
        styles = [each.path for each in photos if each.label == photo.label and each != photo]
        return next(client.augment(photo.path, method=method, styles=styles[:1])).jpeg, photo.label

    rows = {
        "none": [(photo.path, photo.label) for photo in photos[::3]],
        "basic": [made("basic", photo) for photo in photos[::3]],
        "style": [made("style", photo) for photo in photos[::20]],
    }
    for label in Generator.load().labels:
        samples = client.augment(method="dcgan", label=label, count=100, seed=7)
        rows[f"dcgan, {label}"] = [(each.jpeg, label) for each in samples]
    print("| Method | Photos | Given their label, % |\n| --- | ---: | ---: |")
    for name, jobs in rows.items():
        print(f"| {name} | {len(jobs)} | {100 * fmean(in_parallel(is_kept, jobs)):.0f} |")


def ours(photos: list[Pixels]) -> object:
    """Apply Leafscope's basic transforms to each photo."""
    rng = np.random.default_rng(0)
    return [BasicTransforms(photo).draw(rng) for photo in photos]


def keras_layers() -> _Batch:
    """Build similar transforms from Keras layers, run in batches as one graph.

    Keras has no PCA colour augmentation, so a brightness shift stands in.
    """
    import keras
    import tensorflow as tf

    layers = [
        keras.layers.RandomFlip(),
        keras.layers.RandomRotation(0.5),
        keras.layers.RandomZoom(0.15),
        keras.layers.RandomCrop(224, 224),
        keras.layers.RandomBrightness(0.1),
    ]
    model = keras.Sequential(layers)
    run = tf.function(lambda batch: model(batch, training=True))
    return lambda photos: [run(np.stack(photos[i : i + 32])) for i in range(0, len(photos), 32)]


def albumentations() -> _Batch:
    """Build the same transforms in albumentations."""
    os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # It would ask PyPI for its latest version.
    import albumentations as a

    warp = a.Affine(
        (0.85, 1.25), (-0.1, 0.1), rotate=(-180, 180), border_mode=cv2.BORDER_REFLECT, p=1
    )
    run = a.Compose([a.HorizontalFlip(), warp, a.FancyPCA(p=1)])
    return lambda photos: [run(image=photo) for photo in photos]


def speeds(photos: list[Pixels]) -> None:
    """Print each library's photos a second, on one core."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    contenders = {"Leafscope": ours, "Keras layers": keras_layers()}
    if find_spec("albumentations"):
        contenders["albumentations"] = albumentations()
    print("| Transforms | Photos a second |\n| --- | ---: |")
    for name, run in contenders.items():
        seconds = []
        for _ in range(4):
            start = time.process_time()
            run(photos)
            seconds.append(time.process_time() - start)
        print(f"| {name} | {len(photos) / min(seconds):.0f} |")


def main(data: Path, part: str) -> None:
    tests = [p for p in read_manifest(data) if (p.split, p.source) == ("test", "plantvillage")]
    leaves = [photo for photo in tests if photo.setting == "lab"]
    if part == "speed":
        speeds([resize(read(photo.path), 256, 256) for photo in leaves[:256]])
    else:
        labels_kept(leaves)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
