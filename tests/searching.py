"""Drives a searcher as Ray Tune does, with a formula in place of training."""

from uuid import uuid4

from ray.tune.search import Searcher


def run_trials(searcher, score_of, most=1000):
    """Run trials one at a time, and return their configs. A score of None is a diverged trial."""
    ran = []
    while (
        len(ran) < most and (config := searcher.suggest(name := uuid4().hex)) != Searcher.FINISHED
    ):
        score = score_of(config["settings"])
        result = {"score": score, "scores": [score] * searcher.search.space.epochs}
        searcher.on_trial_complete(name, {"status": "diverged"} if score is None else result)
        ran.append(config)
    return ran
