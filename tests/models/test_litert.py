"""How often the shared encoder runs."""

import numpy as np

from drawing import leaf
from leafscope.classification.service import Classifier
from leafscope.domain.leaves import Specimen
from leafscope.imaging import resize
from leafscope.leaves.finder import Finder
from leafscope.models.litert import TFLiteModel, reusing_first_encoding


def test_the_classifier_reuses_the_finders_encoding_of_the_frame_and_of_nothing_else(monkeypatch):
    encoded, run = [], TFLiteModel.run

    def counted(model, **inputs):
        encoded.append("tokens" not in inputs)
        return run(model, **inputs)

    monkeypatch.setattr(TFLiteModel, "run", counted)
    frame, deep = resize(leaf(4)[0], 400, 300), Classifier.load().passes[-1]
    with reusing_first_encoding():
        Finder.load().network.predict(frame)
        shared = deep.predict(Specimen(frame))
        assert sum(encoded) == 1
        deep.predict(Specimen(frame[::-1]))
        assert sum(encoded) == 2
    assert np.array_equal(deep.predict(Specimen(frame)).logits, shared.logits)
    assert sum(encoded) == 3
