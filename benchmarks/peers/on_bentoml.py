"""Serves the benchmark's classifier with BentoML, which takes a photo as a file in a form."""

import os
from pathlib import Path

import bentoml
from model import THREADS, predict


@bentoml.service(
    workers=int(os.environ["BENCH_WORKERS"]),
    threads=THREADS,
    logging={"access": {"enabled": False}},
    metrics={"enabled": False},
)
class Leaves:
    @bentoml.api
    def classify(self, image: Path) -> dict:
        return predict(image.read_bytes())
