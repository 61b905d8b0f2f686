"""Draws synthetic spotted leaves for the demo and the manual, which may hold no real photo."""

from pathlib import Path

import cv2
import numpy as np

from leafscope.imaging import Pixels
from leafscope.imaging.encoding import jpeg
from leafscope.models.runtime import Floats

SIDE = 640


def blur(plane: Floats, radius: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(plane.astype(np.float32), (0, 0), radius))


def noise(rng: np.random.Generator, cell: float) -> Floats:
    """Smooth noise of unit spread, with features about `cell` pixels across."""
    grid = rng.standard_normal((int(SIDE / cell) + 2,) * 2, np.float32)
    return np.asarray(cv2.resize(grid, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))


def mix(under: Floats, colour: object, alpha: Floats) -> Floats:
    return np.asarray(under + (np.asarray(colour) - under) * alpha.clip(0, 1)[..., None])


def blade(rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """The leaf's coverage, its veins and its relief."""
    y, x = (np.mgrid[:SIDE, :SIDE] / SIDE - 0.5).astype(np.float32)
    angle = rng.normal(0, 0.35)
    along = (x * np.sin(angle) - y * np.cos(angle)) / 0.84 + 0.47
    across = x * np.cos(angle) + y * np.sin(angle) + rng.normal(0, 0.12) * (along - 0.5) ** 2
    across += 0.003 * noise(rng, 90)
    t = along.clip(0, 1)
    half_width = (
        1.04 * rng.uniform(0.27, 0.36) * np.sin(np.pi * t ** rng.uniform(0.7, 0.95)).clip(0) ** 0.74
    )
    half_width *= (
        1 - t**5 / 2 + 0.025 * noise(rng, 70) + 0.018 * noise(rng, 25) + 0.000 * noise(rng, 9)
    )
    stalk = (along > -0.07) & (along < 0.1) & (np.abs(across) < 0.008)
    coverage = blur(((np.abs(across) < half_width) & (t > 0) & (t < 1)) | stalk, 0.9)

    sweep = along - 0.5 * np.abs(across) - 2.2 * across**2 + 0.007 * noise(rng, 50)
    between = np.abs((sweep * rng.uniform(5.5, 7.5) + 0.35 * (across > 0)) % 1 - 0.5)
    laterals = np.exp(-((between / 0.022) ** 2)) * (1 - 2.2 * np.abs(across)).clip(0)
    midrib = np.exp(-((across / (0.008 * (1.1 - t))) ** 2))
    mesh = np.exp(-((noise(rng, 17) / 0.3) ** 2))
    veins = np.maximum(midrib, 0.17 * laterals) - 0.1 * mesh
    relief = 0.8 * rng.uniform(8, 20) * np.sqrt(between + 0.01) * np.tanh(
        np.abs(across) * 25
    ) + 6 * noise(rng, 90)
    return (
        coverage,
        veins,
        blur(relief + 30 * np.abs(across) - 0.7 * rng.uniform(1, 3) * mesh - 2 * midrib, 1.6),
    )


def spotted(rng: np.random.Generator, tissue: Floats, coverage: Floats, amount: float) -> Floats:
    """Dark, ragged spots with faint rings, in yellowing tissue."""
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    inside = np.argwhere(blur(coverage, 6) > 0.9)
    centres = rng.choice(inside, round(rng.integers(15, 50) * amount))
    spots = [np.hypot(y - a, x - b) / rng.lognormal(2.56, 0.53) for a, b in centres]
    reach = np.min(spots, axis=0) * (1 + 0.22 * noise(rng, 18) + 0.09 * noise(rng, 6))
    halo = 0.5 * rng.uniform(0.1, 0.5) * np.exp(-((reach / 0.8) ** 2))
    tissue = mix(tissue, (142, 177, 78), halo)
    rings = 1 + 0.05 * np.sin(reach * 16.10) + 0.06 * noise(rng, 5) + 0.19 * noise(rng, 14)
    rings -= 0.22 * np.exp(-(((reach - 0.95) / 0.2) ** 2))  # A darker rim.
    brown = np.multiply((91, 78, 76), rng.uniform(0.7, 1.2)) * rings[..., None]
    return mix(tissue, brown, (1.15 - reach) * 3.8)


def lit_leaf(rng: np.random.Generator, spottiness: float = 0.8) -> tuple[Floats, Floats]:
    """A spotted leaf's colours, lit from the upper left, and its coverage of each pixel."""
    coverage, veins, relief = blade(rng)
    green = np.multiply((107, 143, 89), rng.uniform(0.85, 1.15)) + rng.normal(0, 7, 3)
    mottle = 1 + 0.04 * noise(rng, 60) + 0.03 * noise(rng, 7) + 0.06 * noise(rng, 3)
    tissue = mix(green * mottle[..., None], green + 48, 0.10 * veins)
    tissue = spotted(rng, tissue, coverage, spottiness)
    slope = np.add(*np.gradient(relief))
    tissue = tissue * (1 + 0.14 * slope[..., None]) + 30 * slope.clip(0, 1)[..., None] ** 2
    return tissue, coverage


def draw(seed: int) -> Pixels:
    """A photo of one spotted leaf on grey card."""
    tissue, coverage = lit_leaf(rng := np.random.default_rng(seed))
    grain = 1 + 0.03 * noise(rng, 300) + 0.035 * noise(rng, 3)
    shadow = blur(np.roll(coverage, rng.integers(8, 36, 2), (0, 1)), rng.uniform(4, 12))
    card = np.multiply((172, 166, 176), rng.uniform(0.85, 1.1))
    scene = card * (grain * (1 - rng.uniform(0.5, 0.9) * shadow))[..., None]
    photo = mix(scene, tissue, coverage).clip(0, 255).astype(np.uint8)
    cv2.putText(photo, "synthetic", (10, SIDE - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (90, 90, 90))
    return photo


def write_rated(folder: Path) -> None:
    """Write six photos and a ratings.csv that counts only their brown tissue as lesion."""
    folder.mkdir()
    rows = ["photo,percent"]
    for number, seed in enumerate((0, 1, 3, 5, 6, 7), start=1):
        (folder / f"leaf-{number}.jpg").write_bytes(jpeg(photo := draw(seed)))
        _, redness, yellowness = cv2.split(cv2.cvtColor(photo / np.float32(255), cv2.COLOR_RGB2Lab))
        rows.append(f"leaf-{number}.jpg,{100 * np.mean(redness[yellowness > 0] > 0):.1f}")
    (folder / "ratings.csv").write_text("\n".join(rows))
