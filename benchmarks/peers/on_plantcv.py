"""Prints the CPU seconds and the elapsed seconds of PlantCV's naive Bayes for each decoded photo.

Its time does not depend on what its densities were fitted to, so these are flat.
"""

import sys
import tempfile
import time

import cv2
from plantcv import plantcv

photos = [cv2.imread(path) for path in sys.argv[1:]]
with tempfile.NamedTemporaryFile("w") as densities:
    print("class", "channel", *range(256), sep="\t", file=densities)
    for kind in ("background", "healthy", "lesion"):
        for channel in ("hue", "saturation", "value"):
            print(kind, channel, *[1 / 256] * 256, sep="\t", file=densities, flush=True)
    plantcv.naive_bayes_classifier(photos[0][:64, :64], densities.name)
    cpu, start = time.process_time(), time.perf_counter()
    for photo in photos:
        plantcv.naive_bayes_classifier(photo, densities.name)
    print((time.process_time() - cpu) / len(photos), (time.perf_counter() - start) / len(photos))
