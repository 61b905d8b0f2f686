"""A segmenter becomes a bundle only once it was shown to work."""

import numpy as np
import pytest

from drawing import leaf, saved
from leafscope.errors import SetupError
from leafscope_training.launch.run import train
from leafscope_training.networks import unet
from leafscope_training.recipes.recipe import Recipe
from leafscope_training.segmentation import calibration


def recipe(**changes):
    network = {"network": "unet", "size": 32, "serving_size": 64, "epochs": 1, "batch_size": 8}
    return Recipe(format_version=1, name="okra", task="segmentation", passes=[network | changes])


def masked_leaves(folder, val, val_masks=True):
    rows = ["path,mask,set,split,percent"]
    for number, split in enumerate(["train"] * 12 + ["val"] * val):
        pixels, mask = leaf(3 + number % 7, number, side=96)
        saved(folder / "severity" / f"{number}.png", pixels)
        saved(folder / "severity" / f"m{number}.png", mask)
        name = f"m{number}.png" if split == "train" or val_masks else ""
        rows += [f"{number}.png,{name},okra,{split},{100 * np.mean(mask[mask > 0] == 2)}"]
    (folder / "severity" / "manifest.csv").write_text("\n".join(rows))
    return folder


@pytest.mark.parametrize(("val", "val_masks"), [(0, True), (2, True), (6, False)])
def test_too_few_validation_masks_are_refused_before_training(tmp_path, val, val_masks):
    with pytest.raises(SetupError, match="5 or more val masks"):
        train(recipe(), masked_leaves(tmp_path, val, val_masks), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_it_is_sealed_with_its_thresholds_and_figures_only_if_it_finds_the_lesions(
    tmp_path, monkeypatch
):
    """Training is slow, so the second run goes on from the first one's last checkpoint."""
    monkeypatch.setattr(unet, "_WIDTHS", (16,))  # One level is enough for drawn spots.
    job = recipe(epochs=8, learning_rate=0.03), masked_leaves(tmp_path, 5), tmp_path / "out"
    with monkeypatch.context() as patched:
        blind = calibration.THRESHOLDS.model_copy(update={"lesion_centre": 1e3})
        patched.setattr(calibration, "THRESHOLDS", blind)
        with pytest.raises(SetupError, match=r"does not work.*Dice score of 0\.00"):
            train(*job)
    assert not (tmp_path / "out" / "bundle").exists()

    manifest = train(*job).manifest
    assert manifest.figures["lesion_dice"] > 0.7
    assert manifest.thresholds["interval_padding"] < 1
