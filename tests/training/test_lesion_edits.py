import cv2
import numpy as np
import pytest

from drawing import saved
from leafscope.domain.leaves import Leaf
from leafscope_training.classification import lesion_edits
from leafscope_training.classification.leaf_examples import LeafExamples
from leafscope_training.classification.leaf_variations import varied, without_black_rim
from leafscope_training.classification.outlines import Outlines
from leafscope_training.dataset.manifest import LabelledPhoto

SPOTS = [(70, 90), (100, 70), (130, 100), (100, 125), (60, 115), (145, 80)]


def drawn(green=(70, 140, 50), spots=(), ground=235, axes=(85, 55)):
    mask = cv2.ellipse(np.zeros((200, 200), np.uint8), (100, 100), axes, 0, 0, 360, 1, -1)
    pixels = np.where(mask[..., None], green, ground).astype(np.uint8)
    for centre in spots:
        cv2.circle(pixels, centre, 6, (130, 70, 30), -1)
    return Leaf(pixels, mask)


def brown(leaf):
    red, green, _ = leaf.pixels[leaf.mask > 0].T.astype(int)
    return np.mean(red > green + 15)


@pytest.mark.parametrize("seed", range(5))
def test_healing_leaves_no_spot_and_changes_nothing_far_from_one(seed):
    spotted = drawn(spots=SPOTS)
    healed = lesion_edits.healed(spotted, np.random.default_rng(seed))
    assert np.abs(healed.pixels.astype(int) - drawn().pixels).max() <= 3


def test_partial_healing_always_leaves_a_good_share_of_the_spots():
    spotted = drawn(spots=SPOTS)
    leaves = [lesion_edits.partly_healed(spotted, np.random.default_rng(n)) for n in range(20)]
    left = [brown(leaf) / brown(spotted) for leaf in leaves if leaf]
    assert 0.2 < min(left) < 0.7


def test_a_graft_has_the_donors_spots_on_the_hosts_green():
    donor, host = drawn(spots=SPOTS), drawn(green=(60, 120, 90))
    graft = lesion_edits.grafted(donor, host, np.random.default_rng(0))
    assert brown(graft) == pytest.approx(brown(donor), rel=0.25)
    assert np.median(graft.pixels[graft.mask > 0], axis=0).tolist() == [60, 120, 90]


def test_edits_are_refused_where_they_would_make_the_label_false():
    rng = np.random.default_rng(0)
    assert lesion_edits.healed(drawn(), rng) is None
    assert lesion_edits.healed(drawn(green=(140, 90, 40), spots=SPOTS), rng) is None
    assert lesion_edits.grafted(drawn(), drawn(), rng) is None
    assert lesion_edits.grafted(drawn(spots=SPOTS), drawn(axes=(95, 10)), rng) is None


def test_variations_keep_some_of_the_spots():
    spotted, greens = drawn(spots=SPOTS[:1]), [np.array([60, 120, 60])]
    leaves = [varied(spotted, greens, np.random.default_rng(seed)) for seed in range(60)]
    assert min(map(brown, leaves)) > 0
    assert len({leaf.pixels.tobytes() for leaf in leaves}) > 40


def test_a_black_rim_is_trimmed_and_a_white_one_is_left():
    loose = drawn(axes=(89, 59)).mask
    on_black = without_black_rim(Leaf(drawn(ground=0).pixels, loose))
    assert on_black.pixels[on_black.mask > 0].min() > 0
    assert without_black_rim(Leaf(drawn().pixels, loose)).mask.sum() == loose.sum()


@pytest.mark.parametrize(("disease", "heals"), [("okra/leaf_spot", True), ("okra/mosaic", False)])
def test_only_spotted_leaves_are_ever_labelled_healthy(tmp_path, disease, heals):
    paths = [saved(tmp_path / f"{len(s)}.png", drawn(spots=s).pixels) for s in ((), SPOTS)]
    labels = ["okra/healthy", disease]
    photos = [LabelledPhoto(*each, setting="lab") for each in zip(paths, labels, strict=True)]
    examples = LeafExamples(photos, [], labels, 64, Outlines(tmp_path))
    targets = [examples.draw(len(examples) - 1, np.random.default_rng(n))[1] for n in range(40)]
    assert {labels[each] for each in targets} == ({*labels} if heals else {disease})


def test_a_plain_leaf_keeps_its_label_and_its_lesions(tmp_path):
    paths = [saved(tmp_path / f"{len(s)}.png", drawn(spots=s).pixels) for s in ((), SPOTS)]
    labels = ["okra/healthy", "okra/leaf_spot"]
    photos = [LabelledPhoto(*each, setting="lab") for each in zip(paths, labels, strict=True)]
    examples = LeafExamples(photos, photos, labels, 64, Outlines(tmp_path))
    draws = [examples.draw(len(examples) - 1, np.random.default_rng(n)) for n in range(40)]
    assert {labels[target] for _, target in draws} == {"okra/leaf_spot"}
    assert all((view[..., 0] > view[..., 1] + 10).any() for view, _ in draws)
