from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from leafscope.domain.tissues import Tissue
from leafscope_training.networks.unet import unet
from leafscope_training.segmentation import labels
from leafscope_training.segmentation.colour_rules import label_mildew, label_symptoms
from leafscope_training.segmentation.crops import varied_crop
from leafscope_training.segmentation.examples import TrainingTiles, ValidationTiles
from leafscope_training.segmentation.loss import loss
from leafscope_training.segmentation.sources import list_non_leaves, list_sources
from leafscope_training.segmentation.symptoms import add_lesions

COLOURS = np.array([(235, 235, 235), (60, 140, 50), (140, 80, 30)], np.uint8)
HEALTHY_LEAF = cv2.circle(np.zeros((96, 96), np.uint8), (48, 48), 40, 1, cv2.FILLED)
SPOTTED_LEAF = cv2.circle(HEALTHY_LEAF.copy(), (40, 40), 10, 2, cv2.FILLED)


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


def training_tiles(data):
    return TrainingTiles(list_sources(data, "train"), list_non_leaves(data, "train"), 64, crop=32)


def test_training_examples_have_the_asked_size_and_follow_the_seed(data):
    examples = training_tiles(data)
    for seed in range(100):
        first, second = (
            examples.draw(seed % len(examples), np.random.default_rng(seed)) for _ in range(2)
        )
        assert [(part.shape, part.dtype) for part in first] == [
            ((32, 32, 3), np.uint8),
            ((32, 32), np.uint8),
        ]
        assert first[1].all()  # Every pixel may be something.
        np.testing.assert_equal(first, second)


def test_a_validation_example_keeps_the_published_share_of_lesion(data):
    examples = ValidationTiles(list_sources(data, "val"), 96)
    _, marked = examples.draw(0, np.random.default_rng(0))
    share = np.sum(marked == labels.ANY_LESION) / labels.is_leaf(marked).sum()
    assert share == pytest.approx(np.sum(SPOTTED_LEAF == 2) / HEALTHY_LEAF.sum(), abs=0.004)


def test_masks_alone_are_enough_to_train_on(data):
    (data / "photos" / "manifest.csv").unlink()
    examples, rng = training_tiles(data), np.random.default_rng(0)
    drawn = [examples.draw(index, rng)[1] for index in range(len(examples))]
    assert any(labels.within(each, labels.ANY_LESION).any() for each in drawn)


def test_a_cached_looks_patches_stay_on_their_pixels_when_it_is_cropped_and_turned():
    numbers = np.arange(256, dtype=np.uint8).reshape(16, 16)
    planes = np.kron(numbers, np.ones((16, 16), np.uint8))
    tokens = np.append(0, numbers)[:, np.newaxis].astype(np.float16)
    example = (np.dstack([planes] * 3), tokens), planes
    crops = [varied_crop(np.random.default_rng(seed), example, 96) for seed in range(20)]
    with_patches = [(patches, marked) for (_, patches), marked in crops if patches.any()]
    assert 10 < len(with_patches) < 20
    for patches, marked in with_patches:
        np.testing.assert_array_equal(patches[1:].reshape(6, 6), marked[::16, ::16])


def test_synthetic_lesions_of_every_kind_stay_on_the_leaf():
    healthy, kinds = labels.FROM_PUBLISHED[HEALTHY_LEAF], set()
    for seed in range(40):
        pixels, marked = add_lesions(np.random.default_rng(seed), COLOURS[HEALTHY_LEAF], healthy)
        assert np.all(marked[HEALTHY_LEAF == 0] == labels.BACKGROUND)
        assert np.all(pixels[HEALTHY_LEAF == 0] == COLOURS[0])
        kinds.update(marked.ravel())
    assert kinds >= {labels.DEAD, labels.YELLOW, labels.COVERED}


@pytest.mark.parametrize(
    ("rule", "colour", "label"),
    [
        (label_symptoms, (140, 80, 30), labels.DEAD),
        (label_symptoms, (215, 200, 40), labels.YELLOW),
        (label_mildew, (160, 190, 160), labels.COVERED),
    ],
)
def test_the_colour_rules_label_what_is_clear_and_leave_the_rim_open(rule, colour, label):
    marked = rule(np.array([*COLOURS[:2], colour], np.uint8)[SPOTTED_LEAF], HEALTHY_LEAF)
    spot, blade, rim = marked[40, 40], marked[60, 60], marked[48, 9]
    assert (spot, blade) == (label, labels.HEALTHY_TISSUE)
    assert rim & label
    assert rim & labels.HEALTHY_TISSUE


@pytest.mark.parametrize(
    ("label", "allowed"),
    [
        (labels.BACKGROUND, [Tissue.BACKGROUND]),
        (labels.HEALTHY_TISSUE, [Tissue.HEALTHY]),
        (labels.YELLOW, [Tissue.YELLOW]),
        (labels.ANY_LESION, [Tissue.DEAD, Tissue.YELLOW, Tissue.COVERED]),
        (labels.NOT_LESION, [Tissue.BACKGROUND, Tissue.HEALTHY]),
        (labels.UNKNOWN, list(Tissue)),
    ],
)
def test_only_the_classes_that_a_label_allows_cost_nothing(label, allowed):
    sure_of_each_class = np.tile(20 * np.eye(5, dtype=np.float32)[:, None, None], (1, 8, 8, 1))
    losses = np.asarray(loss(np.full((5, 8, 8), label), sure_of_each_class))
    assert np.flatnonzero(losses < 0.01).tolist() == allowed


def test_an_untrained_network_draws_no_checkerboard_and_serves_at_any_size():
    served = unet(64, 5, 0).top
    served.set_weights(unet(32, 5, 0).top.get_weights())
    logits = np.asarray(served(COLOURS[SPOTTED_LEAF][np.newaxis, :64, :64]))[0]
    assert logits.shape == (64, 64, 5)
    np.testing.assert_allclose(logits[::2, ::2], logits[1::2, 1::2], atol=1e-5)
