"""The two models that are not shipped: the peers' baseline, and the 14-DCNN."""

from pathlib import Path

import numpy as np

from benchmarks.speed.environments import ROOT, WORK
from leafscope.storage.outputs import atomic_write

_PHOTOS_A_LABEL = 30


def baseline(data: Path) -> Path:
    """Frozen DINOv2-small at 224 px in float32, under logistic regression."""
    if (folder := WORK / "baseline").exists():
        return folder
    import keras
    from sklearn.linear_model import LogisticRegression

    from leafscope.execution.parallel import in_parallel
    from leafscope_training.bundling.conversion import tflite
    from leafscope_training.classification.examples import training_examples
    from leafscope_training.dataset.manifest import read_manifest
    from leafscope_training.engine import devices
    from leafscope_training.networks.network import Network
    from leafscope_training.networks.pretrained import backbone, standardised
    from leafscope_training.recipes.recipe import PassRecipe

    images = keras.Input((224, 224, 3))
    body = backbone("facebook/dinov2-small", image_shape=(224, 224, 3))
    tokens = body({"images": standardised(images)})
    summary = keras.ops.concatenate([tokens[:, 0], keras.ops.mean(tokens[:, 1:], axis=1)], axis=1)
    trunk = keras.Model(images, summary)

    photos = [p for p in read_manifest(data) if p.split == "train" and not p.is_other_crop]
    labels = sorted({photo.label for photo in photos})
    recipe = PassRecipe(network="", size=224, epochs=1, per_class=_PHOTOS_A_LABEL)
    examples, look = (
        training_examples(photos, labels, recipe, 0),
        devices.frozen(Network(trunk, trunk), "float32"),
    )
    rng = np.random.default_rng(0)
    features = [*in_parallel(lambda n: look(examples.draw(n, rng)[0]), range(len(examples)))]
    head = LogisticRegression(C=0.3, max_iter=500)
    head.fit(np.array(features, np.float32), [photo.label for photo in examples.photos])
    with atomic_write(folder) as draft:
        draft.mkdir()
        (draft / "trunk.tflite").write_bytes(tflite(trunk, "float32"))
        np.savez(draft / "head.npz", weights=head.coef_, bias=head.intercept_, labels=head.classes_)
    return folder


def dcnn(data: Path) -> Path:
    """The one that `make comparison` trains."""
    if not (folder := ROOT / "runs" / "dcnn-5" / "bundle").exists():
        from leafscope_training.launch.run import train
        from leafscope_training.recipes.recipe import Recipe

        train(Recipe.load(ROOT / "recipes" / "comparison" / "dcnn-5.yaml"), data, folder.parent)
    return folder
