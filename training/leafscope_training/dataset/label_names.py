"""Turns the class names of users' folders and tables into `crop/condition` labels."""

import re
import unicodedata
from collections.abc import Sequence

from leafscope.domain.labels import HEALTHY, KNOWN_CROPS, NO_LEAF, crop_named, snake_case
from leafscope_training.dataset.manifest import OTHER_CROP

_NO_LEAF_NAME = re.compile(r"(no|non|not|not_a)_?lea(f|fs|ves)|backgrounds?(_without_leaves)?")
_HEALTHY_WORDS = {HEALTHY, "normal", "fresh"}
UNNAMED_CROP = "plant"


def label_from(names: Sequence[str], crop: str = "") -> str:
    """Make a label from folder or class names, such as `Tomato___Late_blight`."""
    # macOS writes an accent apart from its letter, and East Asian keyboards type wide letters.
    crop, *names = (unicodedata.normalize("NFKC", name) for name in (crop, *names))
    if any(_NO_LEAF_NAME.fullmatch(snake_case(name)) for name in names):
        return NO_LEAF
    crop, name = _crop_and_class(names, crop)
    words = snake_case(name).split("_")
    for length in (2, 1):  # The name may start with its crop, as in `Tomato Late blight`.
        leading = crop_named("_".join(words[:length]))
        if leading in ((crop_named(crop),) if crop else KNOWN_CROPS) and words[length:]:
            crop, words = leading, words[length:]
            break
    meaning = set(words) - {"leaf", "leaves", "plant"}
    condition = HEALTHY if meaning and meaning <= _HEALTHY_WORDS else "_".join(words)
    return f"{crop_named(crop) or UNNAMED_CROP}/{condition}"


def _crop_and_class(names: Sequence[str], crop: str) -> tuple[str, str]:
    """Folders below the class's, such as one for each day, say nothing about the label."""
    for name, following in zip(names, [*names[1:], ""], strict=True):
        if "___" in name:
            return name.partition("___")[::2]
        if following and crop_named(name) in (*KNOWN_CROPS, OTHER_CROP, crop_named(crop)):
            return name, following
    return (crop, names[0]) if crop or len(names) == 1 else (names[0], names[1])
