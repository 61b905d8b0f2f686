"""Runs the finder again on enlarged windows, wherever leaves are small or thin in the picture.

The network's input is 256 pixels a side. Without zooming, the outline of a leaf would depend on how
much of the frame it fills, and narrow gaps between leaves would close.
"""

import math
from collections.abc import Iterator

import numpy as np

from leafscope.domain.leaves import Outline
from leafscope.execution.parallel import map_with_help
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Pixels, Plane
from leafscope.leaves.network import FinderNetwork, FinderOutput
from leafscope.leaves.separation import regions, thickness
from leafscope.leaves.thresholds import FinderThresholds

_MOST_RUNS = 48
"""Bounds the time that any one picture takes."""
_MOST_ROUNDS = 3
_OVERLAP = 0.2
"""The share of a window that it has in common with the next one along a blade."""


def zoom_in(
    network: FinderNetwork, pixels: Pixels, overview: FinderOutput, limits: FinderThresholds
) -> FinderOutput:
    """Refine the whole picture's output by blending in the outputs for zoom windows.

    It takes several rounds, since a window may reveal a blade that needs another.
    """
    if max(pixels.shape[:2]) <= network.spec.input_size:
        return overview
    frame, output, taken = frame_of(pixels.shape), overview, list[Box]()
    foliage = overview.foliage
    if not (windows := _further_windows(overview, taken, limits)):
        return overview
    # The overview counts only where no window reaches.
    total = np.full_like(overview.leaf, 1e-4)
    leaf, border = overview.leaf * total, overview.border * total
    for round_number in range(_MOST_ROUNDS):
        if round_number and not (windows := _further_windows(output, taken, limits)):
            break
        outputs = map_with_help(lambda window: network.predict(pixels[window.slices]), windows)
        for window, closer in zip(windows, outputs, strict=True):
            weights = _weights(window, frame)
            total[window.slices] += weights
            leaf[window.slices] += weights * closer.leaf
            border[window.slices] += weights * closer.border
            foliage = max(foliage, closer.foliage)
        output = FinderOutput(leaf / total, border / total, overview.field, foliage)
        taken += windows
    return output


def _further_windows(output: FinderOutput, taken: list[Box], limits: FinderThresholds) -> list[Box]:
    """Choose the zoom windows that, with those `taken`, cover every small or thin leaf."""
    likely = (output.leaf > limits.suspicion) & (output.border < limits.border)
    suspects = regions(likely, limits.least_area * likely.size / 2)
    wanted = sorted(((_window_side(each, limits), each) for each in suspects), key=lambda x: x[0])
    # After the first round, only what was missed is worth another window.
    least_side = max(limits.least_window, min((each.width for each in taken), default=0))
    while True:
        windows = list(_cover(wanted, least_side, taken, frame_of(likely.shape), limits.least_zoom))
        if len(taken) + len(windows) <= _MOST_RUNS:
            return windows
        least_side *= 1.25


def _cover(
    wanted: list[tuple[float, Outline]],
    least_side: float,
    taken: list[Box],
    frame: Box,
    zoom: float,
) -> Iterator[Box]:
    """Yield windows of the wanted side on each possible leaf, unless earlier ones serve."""
    # For each pixel, the side of the smallest window that shows it away from the window's edges.
    best_side = np.full((frame.height, frame.width), max(frame.height, frame.width), np.uint16)

    def note(window: Box) -> None:
        core = best_side[_core(window, frame).slices]
        np.minimum(core, max(window.width, window.height), out=core)

    for window in taken:
        note(window)
    for ideal, suspect in wanted:
        side = round(max(ideal, least_side))
        for window in _tiles(suspect.box, side, frame):
            shared = _core(window, frame).within(suspect.box)
            own = suspect.mask[shared.mapped(suspect.box, frame_of(suspect.mask.shape)).slices]
            if np.any(own & (best_side[shared.slices] > side * zoom)):
                note(window)
                yield window


def _window_side(suspect: Outline, limits: FinderThresholds) -> float:
    """Return the side, in pixels, of the window in which a leaf is best outlined."""
    length = max(suspect.box.width, suspect.box.height)
    return min(limits.window_lengths * length, limits.window_widths * thickness(suspect.mask))


def _tiles(box: Box, side: int, frame: Box) -> Iterator[Box]:
    """Overlapping windows that cover a box, moved where needed to stay in the frame."""
    width, height = min(side, frame.width), min(side, frame.height)
    for top in _starts(box.top, box.bottom, height, frame.height):
        for left in _starts(box.left, box.right, width, frame.width):
            yield Box(left, top, left + width, top + height)


def _starts(first: int, last: int, side: int, limit: int) -> list[int]:
    count = math.ceil((last - first) / (side * (1 - _OVERLAP)))
    centres = first + (np.arange(count) + 0.5) * (last - first) / count
    return sorted({round(start) for start in np.clip(centres - side / 2, 0, limit - side)})


def _core(window: Box, frame: Box) -> Box:
    """Trim a window's overlap with its neighbours, except along the edges of the frame."""
    margin = int(min(window.width, window.height) * _OVERLAP / 2)
    return Box(
        window.left + margin * (window.left > frame.left),
        window.top + margin * (window.top > frame.top),
        window.right - margin * (window.right < frame.right),
        window.bottom - margin * (window.bottom < frame.bottom),
    )


def _weights(window: Box, frame: Box) -> Plane:
    """A window's blending weights: highest near its middle, and higher for a smaller window."""

    def along(first: int, last: int, limit: int) -> Plane:
        places = np.linspace(0, 1, last - first, dtype=np.float32)
        before = places if first > 0 else np.maximum(places, 0.3)
        after = 1 - places if last < limit else np.maximum(1 - places, 0.3)
        return np.asarray((2 * np.minimum(before, after)) ** 3, np.float32)

    rows = along(window.top, window.bottom, frame.height)
    columns = along(window.left, window.right, frame.width)
    return np.outer(rows, columns) * np.float32(frame.width / window.width)
