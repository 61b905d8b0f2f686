from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from leafscope.severity.leaves import BACKGROUND, HEALTHY, LESION
from leafscope_training.networks.unet import unet
from leafscope_training.segmentation.examples import SegmentationExamples
from leafscope_training.segmentation.labels import (
    ANY_LEAF,
    NOT_LESION,
    UNKNOWN,
    label_diseased_leaf,
)
from leafscope_training.segmentation.loss import loss
from leafscope_training.segmentation.symptoms import add_lesions

COLOURS = np.array([(235, 235, 235), (60, 140, 50), (140, 80, 30)], np.uint8)
HEALTHY_LEAF = cv2.circle(np.zeros((96, 96), np.uint8), (48, 48), 40, HEALTHY, cv2.FILLED)
SPOTTED_LEAF = cv2.circle(HEALTHY_LEAF.copy(), (40, 40), 10, LESION, cv2.FILLED)


@pytest.fixture
def data(tmp_path: Path) -> Path:
    photos, severity = tmp_path / "photos", tmp_path / "severity"
    for folder in (photos, severity):
        folder.mkdir()
        Image.fromarray(COLOURS[SPOTTED_LEAF]).save(folder / "spotted.png")
    Image.fromarray(COLOURS[HEALTHY_LEAF]).save(photos / "healthy.png")
    Image.fromarray(COLOURS[HEALTHY_LEAF * 0]).save(photos / "paper.png")
    Image.fromarray(SPOTTED_LEAF).save(severity / "mask.png")
    (photos / "manifest.csv").write_text(
        "path,label,split,setting\n"
        "healthy.png,tea/healthy,train,lab\n"
        "healthy.png,tea/healthy,train,field\n"
        "spotted.png,tea/algal_spot,train,lab\n"
        "paper.png,no_leaf,train,none\n"
        "never_opened.png,tea/healthy,test,lab\n"
    )
    (severity / "manifest.csv").write_text(
        "path,mask,set,split\nspotted.png,mask.png,coffee,Train\nspotted.png,mask.png,coffee,val\n"
    )
    return tmp_path


def test_training_examples_have_the_asked_size_and_follow_the_seed(data: Path) -> None:
    examples = SegmentationExamples(data, "train", 64)
    for seed in range(100):
        first, second = (
            examples.draw(seed % len(examples), np.random.default_rng(seed)) for _ in range(2)
        )
        assert [(part.shape, part.dtype) for part in first] == [
            ((64, 64, 3), np.uint8),
            ((64, 64), np.uint8),
        ]
        np.testing.assert_equal(first, second)


def test_validation_examples_are_the_published_masks_unaltered(data: Path) -> None:
    examples = SegmentationExamples(data, "val", 96)
    assert len(examples) == 1
    np.testing.assert_equal(
        examples.draw(0, np.random.default_rng(0)), (COLOURS[SPOTTED_LEAF], SPOTTED_LEAF)
    )


def test_masks_alone_are_enough_to_train_on(data: Path) -> None:
    (data / "photos" / "manifest.csv").unlink()
    examples, rng = SegmentationExamples(data, "train", 32), np.random.default_rng(0)
    assert [examples.draw(index, rng) for index in range(len(examples))]


def test_synthetic_lesions_stay_on_the_leaf() -> None:
    outside = np.equal(HEALTHY_LEAF, BACKGROUND)
    painted = [
        add_lesions(np.random.default_rng(seed), COLOURS[HEALTHY_LEAF], HEALTHY_LEAF)
        for seed in range(10)
    ]
    assert any(np.any(labels == LESION) for _, labels in painted)
    for pixels, labels in painted:
        assert np.all(labels[outside] == BACKGROUND)
        assert np.all(pixels[outside] == COLOURS[BACKGROUND])


def test_the_colour_rule_labels_what_is_clear_and_leaves_the_rim_open() -> None:
    labels = label_diseased_leaf(COLOURS[SPOTTED_LEAF], HEALTHY_LEAF)
    spot, blade, rim, paper = labels[40, 40], labels[60, 60], labels[48, 9], labels[0, 0]
    assert (spot, blade, rim, paper) == (LESION, HEALTHY, ANY_LEAF, BACKGROUND)


@pytest.mark.parametrize(
    ("label", "allowed"),
    [
        (BACKGROUND, [BACKGROUND]),
        (HEALTHY, [HEALTHY]),
        (LESION, [LESION]),
        (NOT_LESION, [BACKGROUND, HEALTHY]),
        (ANY_LEAF, [HEALTHY, LESION]),
        (UNKNOWN, [BACKGROUND, HEALTHY, LESION]),
    ],
)
def test_only_the_classes_that_a_label_allows_cost_nothing(label: int, allowed: list[int]) -> None:
    sure_of_each_class = np.tile(20 * np.eye(3, dtype=np.float32)[:, None, None], (1, 8, 8, 1))
    losses = np.asarray(loss(np.full((3, 8, 8), label, np.uint8), sure_of_each_class))
    assert np.flatnonzero(losses < 0.01).tolist() == allowed


def test_weights_trained_at_one_size_serve_at_another() -> None:
    served = unet(64, 3, 0).top
    served.set_weights(unet(32, 3, 0).top.get_weights())
    assert served.output_shape == (None, 64, 64, 3)
