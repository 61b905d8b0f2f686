"""Exports a bundle in every format: TFLite, SavedModel, Keras and H5."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from leafscope.models.bundle import Bundle, replaceable_bundle
from leafscope.storage.outputs import atomic_write
from leafscope_training.bundling.conversion import serving_model, write_saved_model
from leafscope_training.networks.network import Network
from leafscope_training.networks.registry import build
from leafscope_training.recipes.recipe import PassRecipe, Recipe

SAVED_MODEL = "saved_model"


def export(bundle: Bundle, out: Path) -> None:
    """Copy a bundle and add the formats that its stored weights give, with no retraining."""
    recipe, classes = Recipe.model_validate(bundle.manifest.recipe), len(bundle.manifest.labels)
    with new_bundle_folder(out, recipe) as folder:
        for name in bundle.manifest.checksums:
            if Path(name).name == name:
                shutil.copyfile(bundle.file(name), folder / name)
        models = {}
        for each in recipe.passes:
            network = stored_network(each, classes, folder / f"{each.name}.weights.npz")
            for suffix in ("keras", "h5"):
                Network(network.served, network.trunk).full_model().save(
                    folder / f"{each.name}.{suffix}"
                )
            models[each.name] = serving_model(network, recipe.task)
        write_saved_model(models, folder / SAVED_MODEL, batch=None)
        Bundle.seal(folder, bundle.manifest)


def stored_network(recipe: PassRecipe, classes: int, weights: Path) -> Network:
    """Rebuild a pass's Keras network at its serving size, and load its trained weights."""
    network = build(recipe, classes, recipe.serving_size or recipe.size)
    network.load_weights(weights)
    return network


@contextmanager
def new_bundle_folder(out: Path, recipe: Recipe) -> Iterator[Path]:
    """Yield an empty folder to write a bundle in, which then atomically replaces `out`."""
    replaceable_bundle(out, recipe.name, recipe.task)
    with atomic_write(out) as folder:
        folder.mkdir()
        yield folder
