import math
from unittest.mock import Mock

import numpy as np
import pytest

from leafscope_tuning.dimensions import Dimension
from leafscope_tuning.experiment import scheduler_for
from leafscope_tuning.searcher import CoarseToFine
from leafscope_tuning.space import PAPER, Space, paper_recipe
from leafscope_tuning.state import Search
from searching import run_trials

SPACE = Space.load(PAPER).model_copy(update={"epochs": 1})


def searcher_for(**changes):
    space = SPACE.model_copy(update=changes)
    return CoarseToFine(
        Search(format_version=1, recipe=paper_recipe(), space=space, seed=0, data_digest="12e3")
    )


def score_of(settings):
    miss = abs(math.log10(settings["learning_rate"] / 3e-3)) + settings["batch_size"] / 128
    return -miss - (settings["optimizer"] != "sgd")


def test_rounds_close_in_on_a_known_optimum_in_the_papers_order():
    searcher = searcher_for()
    assert len(run_trials(searcher, score_of)) == 96
    _, second, third, last = (each.dimensions for each in searcher.search.rounds)
    narrowed = [name for name, each in second.items() if each != SPACE.dimensions[name]]
    assert narrowed == ["optimizer", "batch_size", "dropout"]
    assert [name for name, each in third.items() if each != second[name]] == SPACE.narrow[1]
    assert last["optimizer"].choices == ["sgd"]
    assert last["learning_rate"].low < 3e-3 < last["learning_rate"].high < 0.03
    for each in searcher.search.rounds:
        assert all(t.settings[n] in d for t in each.trials for n, d in each.dimensions.items())


def test_a_later_round_learns_from_earlier_trials_to_avoid_diverging():
    searcher = searcher_for(narrow=[[]])  # Its second round has the same space.
    run_trials(searcher, lambda s: None if s["learning_rate"] > 1e-3 else -s["dropout"])
    first, second = (
        np.mean([trial.status == "diverged" for trial in each.trials])
        for each in searcher.search.rounds
    )
    assert second < first / 2


def test_a_search_of_one_round_is_random_whatever_the_scores():
    drawn = [run_trials(searcher_for(narrow=[]), each) for each in (score_of, lambda _: 0)]
    assert drawn[0] == drawn[1]


def test_a_round_waits_for_its_last_trial():
    searcher = searcher_for(trials=2)
    assert [searcher.suggest(name)["number"] for name in "ab"] == [1, 2]
    searcher.on_trial_complete("a", {"score": 1, "scores": [1]})
    assert searcher.suggest("c") is None
    searcher.on_trial_complete("b", error=True)
    assert searcher.suggest("c")["number"] == 3
    assert [trial.status for trial in searcher.search.trials] == ["finished", "failed", "waiting"]


def test_a_first_round_in_which_nothing_works_ends_the_search():
    assert len(run_trials(searcher_for(trials=3), lambda _: None)) == 3


def test_a_restored_searcher_goes_on_as_an_unbroken_one_does(tmp_path):
    broken, restored = searcher_for(trials=4), searcher_for(trials=4)
    first = run_trials(broken, score_of, most=6)
    broken.save_to_dir(tmp_path)
    restored.restore_from_dir(tmp_path)
    assert first + run_trials(restored, score_of) == run_trials(searcher_for(trials=4), score_of)


def test_a_search_that_goes_on_from_its_file_alone_draws_no_trial_twice(tmp_path):
    broken = searcher_for(trials=4)
    first = run_trials(broken, score_of, most=2)
    broken.search.save(tmp_path / "search.json")
    rest = run_trials(CoarseToFine(Search.load(tmp_path / "search.json")), score_of)
    assert len({each["settings"]["learning_rate"] for each in first + rest}) == 16


def test_a_search_reads_back_as_it_was_saved(tmp_path):
    searcher = searcher_for(
        dimensions={"learning_rate": Dimension(choices=[1e-5, 1e30])}, narrow=[]
    )
    run_trials(searcher, lambda _: 1)
    searcher.search.save(tmp_path / "search.json")
    assert Search.load(tmp_path / "search.json") == searcher.search


@pytest.mark.parametrize(("epochs", "checks"), [(9, [2, 6]), (20, [3, 9]), (100, [12, 36])])
def test_a_weak_trial_can_be_stopped_at_two_epochs_and_no_others(epochs, checks):
    def is_stopped(weak_at):
        scheduler = scheduler_for(SPACE.model_copy(update={"epochs": epochs}))
        for name in ("strong", "weak"):
            scheduler.on_trial_add(None, trial := Mock(trial_id=name))
            for epoch in range(1, epochs):
                result = {"epoch": epoch, "score": int(name == "strong" or epoch != weak_at)}
                if scheduler.on_trial_result(None, trial, result) == scheduler.STOP:
                    return True
        return False

    assert [epoch for epoch in range(1, epochs) if is_stopped(epoch)] == checks
