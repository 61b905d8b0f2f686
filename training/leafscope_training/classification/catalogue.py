"""Looks up a label's display name, its pathogen, and whether lesion area applies to it."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.models.manifest import Label

_WHOLE_LEAF_WORDS = {"virus", "mosaic", "curl", "greening", "haunglongbing", "wilt", "deficiency"}


def describe(label: str) -> Label:
    """Describe a label from `catalogue.yaml`, and infer from its name what that does not give."""
    crop, condition = crop_of(label), condition_of(label)
    words = f"{condition} {crop}" if condition == HEALTHY else f"{crop} {condition}"
    inferred = {
        "display_name": words.replace("_", " ").strip().capitalize(),
        "lesion_area_applies": label != NO_LEAF and not _WHOLE_LEAF_WORDS & {*condition.split("_")},
    }
    return Label.model_validate({"label": label, **inferred, **_catalogue().get(label, {})})


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))
