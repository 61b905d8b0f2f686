import math

import numpy as np
import optuna
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafscope.errors import SetupError
from leafscope_tuning.dimensions import Dimension
from leafscope_tuning.space import PAPER, Space, paper_recipe, with_settings

SPACE = Space.load(PAPER)
RANGES = ["batch_size", "dropout", "learning_rate", "momentum"]


def samples(dimension, count, seed=0):
    sampler, distribution = optuna.samplers.RandomSampler(seed), dimension.distribution
    drawn = (sampler.sample_independent(None, None, "", distribution) for _ in range(count))
    return [*map(dimension.rounded, drawn)]


def test_the_default_space_is_the_papers():
    drawn = {name: set(samples(each, 500)) for name, each in SPACE.dimensions.items()}
    assert drawn["optimizer"] == {"adam", "sgd", "rmsprop"}
    assert drawn["batch_size"] == set(range(8, 257, 8))
    assert drawn["dropout"] == {0, 0.1, 0.2, 0.3, 0.4, 0.5}
    assert np.median(np.log10([*drawn["learning_rate"]])) == pytest.approx(-3, abs=0.25)
    assert (SPACE.epochs, SPACE.narrow[1]) == (100, ["learning_rate", "momentum"])


@given(st.sampled_from(RANGES), st.integers(0, 999), st.integers(1, 9))
def test_a_range_halves_on_its_own_scale_unless_its_three_leaders_lie_wider(name, seed, count):
    wide = SPACE.dimensions[name]
    ranked = samples(wide, count, seed)
    narrow, low, high = wide.narrowed(ranked), min(ranked[:3]), max(ranked[:3])
    assert wide.low <= narrow.low <= low * 1.00001
    assert high / 1.00001 <= narrow.high <= wide.high
    if wide.log:
        decades = max(2, math.log10(high / low))
        assert math.log10(narrow.high / narrow.low) == pytest.approx(decades, abs=1e-4)
    else:
        steps = [round((each.high - each.low) / each.step, 6) for each in (wide, narrow)]
        assert steps[1] == max(math.ceil(steps[0] / 2), round((high - low) / wide.step))
        assert {type(each) for each in samples(narrow, 5)} == {type(wide.step)}


def test_choices_keep_those_that_led():
    three = Dimension(choices=["adam", "sgd", "rmsprop"])
    two = three.narrowed(["rmsprop", "rmsprop", "adam", "sgd"])
    assert two.choices == ["adam", "rmsprop"]
    assert two.narrowed(["sgd", "adam"]).narrowed(["sgd"]).choices == ["adam"]


def test_a_networks_options_can_be_searched():
    changed = with_settings(paper_recipe().passes[0], {"options.convolutions": 4, "dropout": 0.1})
    assert (changed.options, changed.dropout) == ({"convolutions": 4}, 0.1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dropout: {low: 0, high: 1, step: 0.5}", "dropout cannot be 1"),
        ("dropout: {low: 0, high: 0.5}", "one of"),
        ("dropout: {low: 0.5, high: 0, step: 0.1}", "`low` up to `high`"),
        ("learning_rate: {low: 0, high: 1e-2, log: true}", "above zero"),
        ("batch_size: {low: 8, high: 64, log: true}", "whole numbers"),
        ("optimizer: {choices: [adam, lion]}", "cannot be lion"),
        ("rate: {choices: [1]}", "rate cannot be searched"),
    ],
)
def test_a_mistake_in_a_space_is_named_before_any_trial(tmp_path, text, cause):
    (path := tmp_path / "space.yaml").write_text(
        f"format_version: 1\nepochs: 3\ntrials: 2\ndimensions:\n  {text}"
    )
    with pytest.raises(SetupError, match=cause):
        Space.load(path).pass_in(paper_recipe())
