from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawing import SAMPLE
from leafscope.errors import InvalidInputError
from leafscope_training.balancing.mix import PAPER, divide, mix_named
from leafscope_training.balancing.plan import orders, plan
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest

WEIGHTS = st.dictionaries(st.sampled_from(list(PAPER)), st.integers(1, 10**5), min_size=1)


@given(st.integers(0, 10**5), WEIGHTS)
def test_shares_sum_to_the_count_and_stay_within_one_photo(count, mix):
    counts = divide(count, mix)
    assert sum(counts.values()) == count
    assert all(abs(counts[m] - count * mix[m] / sum(mix.values())) < 1 for m in mix)


def test_the_papers_mix_gives_the_papers_counts():
    assert divide(86_041, mix_named("Paper")) == {"basic": 36_541, "dcgan": 32_000, "style": 17_500}


@given(WEIGHTS, st.sampled_from([",", ", ", ";", " "]), st.sampled_from(["=", " = ", ":"]))
def test_a_mix_is_read_however_it_is_spaced(mix, between, equals):
    assert mix_named(between.join(f"{m.title()}{equals}{w}" for m, w in mix.items())) == mix


@pytest.mark.parametrize("text", ["", "gan=1", "basic=-1", "basic=0", "basic=0,5", "basic,basic"])
def test_an_unclear_mix_is_refused(text):
    with pytest.raises(InvalidInputError):
        mix_named(text)


@given(st.sampled_from(["basic", "style"]), st.integers(1, 300), st.integers(2, 40))
def test_orders_draw_evenly_on_the_sources_and_style_on_the_others(method, count, sources):
    photos = [LabelledPhoto(Path(str(number)), "okra/spot", "train") for number in range(sources)]
    used = Counter(dict.fromkeys(photos, 0))
    for order in orders(method, count, photos, seed=0):
        used[order.source] += order.count
        assert order.source.path not in order.styles
    assert (used.total(), max(used.values()) - min(used.values())) in ((count, 0), (count, 1))


def test_no_source_or_style_comes_from_val_test_other_crops_or_a_synthetic_photo(
    client, monkeypatch
):
    real = client.augment  # Style is only asked whether it works, which would download VGG.
    monkeypatch.setattr(
        client, "augment", lambda *a, **k: iter([0]) if k["method"] == "style" else real(*a, **k)
    )
    kinds = [("train", ""), ("val", ""), ("test", ""), ("train", "basic")]
    photos = [
        LabelledPhoto(SAMPLE.with_name(f"{split}{made}-{number}"), label, split, synthetic=made)
        for label in ("tea/red_leaf_spot", "okra/spot", "other/bean")
        for split, made in kinds
        for number in range(3)
    ] + [LabelledPhoto(SAMPLE, "okra/healthy", "train")] * 70
    notes = []
    planned = [order for order, _ in plan(photos, 60, PAPER, 0, client, notes.append)]

    used = {p for o in planned if o.source for p in (o.source.path, *o.styles)}
    assert {path.name for path in used} == {"train-0", "train-1", "train-2"}
    counts = Counter()
    for order in planned:
        counts[order.label, order.method] += order.count
    assert counts == {
        ("tea/red_leaf_spot", "basic"): 23,
        ("tea/red_leaf_spot", "dcgan"): 20,
        ("tea/red_leaf_spot", "style"): 11,
        ("okra/spot", "basic"): 43,
        ("okra/spot", "style"): 11,
    }
    assert [note.split(", as")[0][:25] + note[-11:] for note in notes] == [
        "basic takes dcgan's share: okra/spot"
    ]


def test_a_manifest_with_a_synthetic_test_photo_is_refused(tmp_path):
    (tmp_path / "manifest.csv").write_text("path,label,split,synthetic\na.jpg,okra/spot,test,basic")
    with pytest.raises(InvalidInputError, match="only train may hold"):
        read_manifest(tmp_path)
