"""Draws a made-up fungicide trial, so that you can try `leafscope survey` with no data of your own.

It writes scans/ and plots.csv in the current folder: 4 treatments in 4 blocks, on 3 dates.
"""

import argparse
import csv
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

DISEASE_LEFT = {"Untreated": 1, "Water": 1, "Half": 0.6, "Full": 0.25}
BLOCKS = {"I": 0.8, "II": 0.9, "III": 1.0, "IV": 1.1}
SPOTS_BY_DAY = {7: 2, 14: 6, 21: 10}
LEAVES_A_SHEET = 2


def blade(spots, rng):
    """A pointed, veined leaf on white paper with up to 12 brown spots, and its true mask."""
    y, x = np.mgrid[-1:1:400j, -1:1:400j]
    half_width = rng.uniform(0.44, 0.52) * np.cos(np.pi / 2 * (y / 0.85).clip(-1, 1)) ** 0.8
    mask = (np.abs(x) < half_width).astype(np.uint8)
    for cell in rng.permutation(12)[:spots]:
        row, side = divmod(int(cell), 2)
        cv2.circle(mask, (172 + 56 * side, 112 + 35 * row), 15, 2, cv2.FILLED)
    pixels = np.array([(245, 245, 245), (70, 125, 55), (110, 70, 35)], float)[mask]
    veins = (np.abs(x) < 0.012) | ((y + 0.7 * np.abs(x)) % 0.22 < 0.008)
    pixels[veins & (mask == 1)] += 28
    mottle = sum(cv2.GaussianBlur(rng.normal(size=x.shape), (0, 0), r) * r for r in (1, 12))
    pixels *= (1 + (mask > 0) * 0.12 * mottle)[..., None]
    return cv2.GaussianBlur(pixels.clip(0, 255).astype(np.uint8), (3, 3), 0), mask


def draw_trial(disease_left):
    """Write the scans and their table, and return each treatment's true mean AUDPC."""
    if Path("scans").exists() or Path("plots.csv").exists():
        raise SystemExit("scans or plots.csv is already here; run this in another folder")
    rng, true_areas, rows = np.random.default_rng(0), {}, [("photo", "treatment", "block", "day")]
    for treatment, share in disease_left.items():
        Path("scans", treatment).mkdir(parents=True)
        areas = []
        for block, pressure in BLOCKS.items():
            vigour, curve = rng.normal(1, 0.08), []
            for day, usual in SPOTS_BY_DAY.items():
                spots = rng.normal(usual * share * pressure * vigour, 0.5, LEAVES_A_SHEET)
                leaves, masks = zip(*(blade(max(round(n), 0), rng) for n in spots), strict=True)
                name = f"{treatment}/{block}_{day}.jpg"
                Image.fromarray(np.hstack(leaves)).save(Path("scans", name))
                rows.append((name, treatment, block, day))
                curve.append(np.mean([100 * np.mean(mask[mask > 0] == 2) for mask in masks]))
            areas.append(np.trapezoid(curve, [*SPOTS_BY_DAY]))
        true_areas[treatment] = np.mean(areas)
    with Path("plots.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return true_areas


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    draw_trial(DISEASE_LEFT)
