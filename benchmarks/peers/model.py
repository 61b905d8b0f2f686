"""Classifies a photo's bytes, for every rival serving stack. `BENCH_MODEL` chooses the model.

`tuned` runs version 0.2.0's deep pass alone. `leaves` runs our own pipeline on the bundle in
`BENCH_FOLDER`, and `whole` runs it without the finder.
"""

import asyncio
import io
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from PIL import Image

FOLDER, THREADS = Path(os.environ["BENCH_FOLDER"]), int(os.environ["BENCH_THREADS"])
_pool, _own = ThreadPoolExecutor(THREADS), threading.local()

if os.environ["BENCH_MODEL"] == "tuned":
    _manifest = json.loads((FOLDER / "manifest.json").read_text())
    _SIZE = (_manifest["passes"][-1]["input_size"],) * 2

    def predict(content: bytes) -> dict[str, object]:
        if not hasattr(_own, "runner"):
            interpreter = Interpreter(str(FOLDER / "deep.tflite"), num_threads=1)
            _own.runner = interpreter.get_signature_runner()
        image = Image.open(io.BytesIO(content))
        image.draft("RGB", _SIZE)  # A large JPEG is then decoded at an eighth of its size.
        image = image.convert("RGB").resize(_SIZE, Image.Resampling.BILINEAR)
        (logits,) = _own.runner(images=np.asarray(image, np.float32)[None])["logits"]
        chance = 1 / np.exp(logits - logits.max()).sum()
        return {
            "label": _manifest["labels"][logits.argmax()]["label"],
            "probability": float(chance),
        }

else:
    from dataclasses import asdict

    from leafscope.classification.service import Classifier
    from leafscope.domain.findings import ClassifyOptions
    from leafscope.gateway.diagnosis import Pipeline
    from leafscope.imaging.decoding import open_photo
    from leafscope.severity.service import SeverityMeter

    _severity = SeverityMeter.load() if os.environ["BENCH_MODEL"] == "leaves" else None
    _pipeline, _options = Pipeline(Classifier.load(FOLDER), _severity), ClassifyOptions()

    def predict(content: bytes) -> dict[str, object]:
        return asdict(_pipeline.classify(open_photo(content), _options)) | {"evidence": ()}


async def predicted(content: bytes) -> dict[str, object]:
    """Run `predict` on the thread pool, or on the event loop if the worker has one thread.

    Blocking the loop stops that worker from accepting requests that another could take.
    """
    if THREADS == 1:
        return predict(content)
    return await asyncio.wrap_future(_pool.submit(predict, content))
