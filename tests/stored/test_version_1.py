"""Files as users hold them, which every later release must open. Never edit or remake them."""

from collections import Counter
from pathlib import Path

import keras
import numpy as np
import pytest

from drawing import leaf
from leafscope.client import Client, Outcome
from leafscope.imaging import resize
from leafscope.models.bundle import Bundle
from leafscope.severity.grading import memberships
from leafscope.severity.rules import Rules
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.launch.registry import task_for
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.report import best_recipe
from leafscope_tuning.searcher import CoarseToFine
from leafscope_tuning.state import Search
from processes import run
from searching import run_trials

STORED = Path(__file__).with_name("version_1")
SPOTTED = {"spots": 7, "spot": (10, 10, 10), "seed": 99}


def test_the_bundle_gives_the_answer_that_it_gave():
    answer = Client(classifier=STORED / "bundle").classify(leaf(**SPOTTED)[0])
    best = answer.predictions[0]
    assert (answer.outcome, best.label) == (Outcome.OUTCOME_DISEASED, "okra/black_spot")
    assert best.probability == pytest.approx(0.9997, abs=0.002)


def test_the_bundles_weights_still_fit_their_network(tmp_path):
    run("export", STORED / "bundle", "--out", tmp_path / "full")
    model = keras.saving.load_model(tmp_path / "full" / "main.keras")
    photos = np.array([resize(leaf(**each)[0], 24, 24) for each in (SPOTTED, {})], np.float32)
    assert np.argmax(model(photos), axis=1).tolist() == [0, 1]


def test_the_recipe_is_the_one_that_its_bundle_records():
    recorded = Bundle.open(STORED / "bundle").manifest.recipe
    assert Recipe.load(STORED / "recipe.yaml") == Recipe.model_validate(recorded)


def test_the_manifest_keeps_its_photos_and_splits():
    photos = read_manifest(STORED)
    assert Counter(photo.split for photo in photos) == {"train": 56, "val": 12, "test": 12}
    assert (photos[0].path, photos[0].group) == (STORED / "okra/black_spot/1.png", "leaf-0")


def test_the_rules_grade_as_they_did():
    rule = Rules(STORED / "rules.yaml").find("okra/black_spot", "otsu")
    assert memberships(rule, 22.5) == {"healthy": 0, "early": 0.25, "middle": 0, "late": 0.75}


def test_the_search_has_its_best_trial():
    search = Search.load(STORED / "search.json")
    assert best_recipe(search).passes[0].learning_rate == 0.00146502


def test_an_interrupted_search_runs_the_trials_that_it_had_drawn_and_then_new_ones():
    """Version 0.2.0's `leafscope tune` wrote it, and was killed after its fourth trial."""
    folder = STORED / "interrupted_search"
    search, before = Search.load(folder / "search.json"), Search.load(folder / "search.json")
    recipe = Recipe.load(folder / "recipe.yaml")
    assert (search.recipe, search.data_digest) == (recipe, task_for(recipe, folder).data_digest)
    ran = run_trials(CoarseToFine(search), lambda settings: 1)
    assert [each["number"] for each in ran] == [5, 6, 7, 8, 9]
    assert [each["settings"] for each in ran[:2]] == [t.settings for t in before.trials[4:]]
    assert (search.trials[:4], search.is_finished) == (before.trials[:4], True)
