"""What is known about each pixel, and the colour rule that labels photos that have no mask."""

import cv2
import numpy as np

from leafscope.imaging import Pixels
from leafscope.severity.leaves import BACKGROUND, HEALTHY, LESION, Mask

# Partial labels, which follow the three classes. The published masks use NOT_LESION too.
NOT_LESION = 3
ANY_LEAF = 4
UNKNOWN = 5

# For each label, which of background, healthy leaf and lesion it allows.
ALLOWED_CLASSES = np.array(
    [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (0, 1, 1), (1, 1, 1)], np.float32
)


def is_leaf(labels: Mask) -> Mask:
    """Mark with ones the pixels that are known to be leaf."""
    return np.asarray((labels == HEALTHY) | (labels == LESION) | (labels == ANY_LEAF), np.uint8)


def label_healthy_leaf(leaf: Mask) -> Mask:
    """Label a healthy leaf, leaving open on which side of the outline its rim lies."""
    return np.where(leaf > 0, HEALTHY, np.where(_grown(leaf), NOT_LESION, BACKGROUND)).astype(
        np.uint8
    )


def label_diseased_leaf(pixels: Pixels, leaf: Mask) -> Mask:
    """Model-label what clearly has the leaf's own green, and what is clearly browner.

    The rest stays open, so the network learns the symptoms of many crops from the rule but takes
    their borders from the published masks.
    """
    labels = np.where(leaf > 0, ANY_LEAF, np.where(_grown(leaf), UNKNOWN, BACKGROUND))
    red, green, blue = cv2.split(cv2.GaussianBlur(pixels, (3, 3), 0.6).astype(np.float32))
    if not leaf.all():  # The outline leaves out black lesions on the margin, along with shadows.
        labels[(leaf == 0) & (green < 0.45 * np.median(green[leaf == 0]))] = UNKNOWN
    # The rim and the stalk are browner than the blade even on a healthy leaf.
    inside = cv2.erode(leaf, np.ones((7, 7), np.uint8)) > 0
    if not inside.any():
        return labels.astype(np.uint8)
    redness = (red - green) / (red + green + 30)
    own_redness = np.percentile(redness[inside], 20)
    if own_redness < 0:
        own_green = np.median(green[inside & (redness <= own_redness + 0.03)])
        # Grey, black and powdery lesions are no redder than the leaf, but are darker or paler.
        ordinary = (np.abs(np.log((green + 10) / (own_green + 10))) < 0.35) & (green > blue)
        labels[inside & ordinary & (redness < min(own_redness + 0.04, 0))] = HEALTHY
        labels[inside & (redness > max(own_redness + 0.08, 0.01)) & (red > 45)] = LESION
    return labels.astype(np.uint8)


def without_missed_lesions(pixels: Pixels, labels: Mask) -> Mask:
    """Leave discoloured tissue open where a published mask marks only a small part of it.

    Some masks mark only dead tissue. Taken as they are, they teach that pale lesions are healthy.
    """
    leaf = is_leaf(labels)
    by_colour = label_diseased_leaf(pixels, leaf)
    missed = np.sum((by_colour == LESION) & (labels == HEALTHY))
    if missed <= max(np.sum(labels == LESION) / 2, 0.03 * leaf.sum()):
        return labels
    return np.where((labels == HEALTHY) & (by_colour != HEALTHY), np.uint8(ANY_LEAF), labels)


def _grown(leaf: Mask) -> Mask:
    return np.asarray(cv2.dilate(leaf, np.ones((5, 5), np.uint8)), np.uint8)
