"""A classifier that always gives one answer, for tests of everything around the classifier.

The shipped one may or may not be sure of a drawn leaf, and that changes each time it is trained.
"""

import shutil
from dataclasses import replace

import numpy as np

from leafscope.classification.last_layer import LastLayer
from leafscope.models.bundle import SHIPPED, Bundle

LABEL = "potato/late_blight"


def sure_classifier(folder, label=LABEL):
    """The shipped networks, with a bias that favours `label` and thresholds that never doubt."""
    shipped = Bundle.open(SHIPPED["classifier"])
    manifest = shipped.manifest
    shutil.copytree(shipped.folder, folder)
    is_label = np.array([each.label == label for each in manifest.labels])
    passes = []
    for each in manifest.passes:
        for name in each.tflite_files:  # With the encoder, which the shipped bundles share.
            shutil.copy(shipped.file(name), folder)
        layer = LastLayer.load(path := folder / each.last_layer_file)
        replace(layer, bias=layer.bias + 100 * is_label).save(path)
        lenient = {"answer_from": 0.5, "answer_from_by_label": {}, "familiar_to": 1e9}
        calibrations = {k: v.model_copy(update=lenient) for k, v in each.calibrations.items()}
        passes.append(each.model_copy(update={"calibrations": calibrations}))
    labels = [each.model_copy(update={"answerable": True}) for each in manifest.labels]
    return Bundle.seal(
        folder, manifest.model_copy(update={"passes": passes, "labels": labels})
    ).folder
