"""Gives each pixel of a training photo a label, from its published mask or by colour rules."""

from functools import lru_cache

import numpy as np

from leafscope.imaging import read
from leafscope.imaging.pixels import Mask, Pixels, shrink_to
from leafscope.severity.blades import stalk_of
from leafscope_training.segmentation import colour_rules
from leafscope_training.segmentation.labels import (
    ANY_LEAF,
    ANY_LESION,
    BACKGROUND,
    HEALTHY_TISSUE,
    NOT_LESION,
    UNKNOWN,
    grown,
    is_leaf,
    within,
)
from leafscope_training.segmentation.published import published_labels, read_indices
from leafscope_training.segmentation.sources import Kind, TrainingPhoto
from leafscope_training.synthesis.scenes import leaf_mask_by_colour

_LONGEST_SIDE = 768


@lru_cache(maxsize=1024)
def read_labelled(source: TrainingPhoto) -> tuple[Pixels, Mask] | None:
    """Read a photo with a partial label for each pixel, or None if its leaf cannot be outlined."""
    pixels = shrink_to(read(source.path), _LONGEST_SIDE)
    if source.kind is Kind.FOLIAGE:
        return pixels, np.where(colour_rules.is_green(pixels), HEALTHY_TISSUE, NOT_LESION)
    if source.kind in (Kind.MASKED, Kind.OUTLINED) and source.mask:
        published = published_labels(source.mask, pixels.shape)
        complete = _complete_mask if source.kind is Kind.MASKED else _complete_outlines
        return pixels, complete(pixels, published)

    leaf = None if source.in_field else leaf_mask_by_colour(pixels)
    if leaf is None and source.mask:
        outlines = read_indices(source.mask, pixels.shape)
        leaf = np.asarray(outlines > (0 if source.in_field else outlines.max() // 2), np.uint8)
    if leaf is None or not leaf.any():
        return None
    if source.kind is Kind.HEALTHY:
        blade = np.full(leaf.shape, HEALTHY_TISSUE)
    elif source.kind is Kind.MILDEWED:
        blade = colour_rules.label_mildew(pixels, leaf)
    else:
        blade = colour_rules.label_symptoms(pixels, leaf)
    return pixels, _without_stalk(np.where(leaf > 0, blade, _background(source, pixels, leaf)))


def _background(source: TrainingPhoto, pixels: Pixels, leaf: Mask) -> Mask:
    """Label what lies outside an outline that a rule or a model drew, which may be a little off."""
    unsure = NOT_LESION if source.kind is Kind.HEALTHY else UNKNOWN
    if source.in_field:
        return np.full(leaf.shape, unsure)
    labels = np.where(grown(leaf, 2), unsure, BACKGROUND)
    if source.kind is Kind.DISEASED and not leaf.all():
        # The outline leaves out black lesions on the margin, along with shadows.
        green = pixels[..., 1]
        labels[green < 0.45 * np.median(green[leaf == 0])] = UNKNOWN
    return labels


def _complete_mask(pixels: Pixels, published: Mask) -> Mask:
    """Add the kind of each lesion, and doubt a mask that leaves out most discoloured tissue.

    Some masks mark only dead tissue. Taken as they are, they teach that pale lesions are healthy.
    """
    leaf, lesions = is_leaf(published), published == ANY_LESION
    by_colour = colour_rules.label_symptoms(pixels, leaf)
    labels = np.where(lesions, colour_rules.lesion_kinds(pixels), published)
    missed = np.sum(within(by_colour, ANY_LESION) & (published == HEALTHY_TISSUE))
    if missed > max(lesions.sum() / 2, 0.02 * leaf.sum()):
        labels[(published == HEALTHY_TISSUE) & (by_colour != HEALTHY_TISSUE)] = ANY_LEAF
    return _without_stalk(labels)


def _complete_outlines(pixels: Pixels, published: Mask) -> Mask:
    """Keep only what coarse outlines and the colour rule agree on."""
    lesions, green = published == ANY_LESION, colour_rules.is_green(pixels)
    near_lesion = grown(lesions.view(np.uint8), 3)
    by_colour = colour_rules.label_symptoms(pixels, (green | near_lesion).view(np.uint8))
    labels = np.where(green | near_lesion, UNKNOWN, NOT_LESION)
    # Lesions were often overlooked, but not those in the background.
    labels[grown(green.view(np.uint8), 5)] = UNKNOWN
    labels[green & (by_colour == HEALTHY_TISSUE) & ~lesions] = HEALTHY_TISSUE
    labels[lesions & green] = ANY_LEAF
    sure = lesions & (within(by_colour, ANY_LESION) | (~green & grown(lesions.view(np.uint8), -2)))
    labels[sure] = colour_rules.lesion_kinds(pixels)[sure]
    return labels


def _without_stalk(labels: Mask) -> Mask:
    return np.where(stalk_of(is_leaf(labels)) > 0, BACKGROUND, labels)
