"""Parses and normalises labels. A label is `crop/condition` in lower snake case, or `no_leaf`."""

import unicodedata
from collections.abc import Collection
from difflib import SequenceMatcher

NO_LEAF = "no_leaf"
HEALTHY = "healthy"

_NAMES_BY_CROP = {
    "aloe_vera": "aloe aloevera",
    "apple": "apples",
    "banana": "bananas plantain",
    "bean": "beans common_bean french_bean green_bean",
    "cherry": "cherries sour_cherry cherry_including_sour",
    "citrus": "orange oranges lemon lime mandarin grapefruit",
    "coffee": "coffea arabica robusta",
    "corn": "maize corn_maize sweet_corn sweetcorn",
    "grape": "grapes grapevine vine",
    "pepper": "peppers bell_pepper pepper_bell sweet_pepper capsicum",
    "potato": "potatoes",
    "rice": "paddy",
    "strawberry": "strawberries",
    "sugarcane": "sugar_cane",
    "tomato": "tomatoes cherry_tomato",
}
_COMMON_NAMES = {name: crop for crop, names in _NAMES_BY_CROP.items() for name in names.split()}
KNOWN_CROPS = {*_NAMES_BY_CROP, "tea", "wheat"}
_MOST_WORDS_IN_A_CROP = 4
_LEAST_LIKENESS = 0.8  # "cofee" is like "coffee", and "southern" is not like "northern".


def snake_case(name: str) -> str:
    """Convert a name to lower snake case: `Late Blight` and `late-blight` give `late_blight`."""
    text = unicodedata.normalize("NFC", name.casefold())
    # Marks are kept beside letters and numbers: in many scripts they are the vowels.
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in text)
    return "_".join("".join(kept).split())


def crop_of(label: str) -> str:
    """The crop part of a label. It is empty for `no_leaf`."""
    return label.rpartition("/")[0]


def condition_of(label: str) -> str:
    """The condition part of a label: a disease, `healthy` or `no_leaf`."""
    return label.rpartition("/")[2]


def crop_named(name: str) -> str:
    """Convert a crop's common name to the one used in labels: `Maize` gives `corn`."""
    return _COMMON_NAMES.get(snake_case(name), snake_case(name))


def other_names(crop: str) -> list[str]:
    """The common names that `crop_named` takes for this crop."""
    return _NAMES_BY_CROP.get(crop, "").split()


def label_named(name: str, other_crops: Collection[str] = ()) -> str:
    """Convert typed text to a label: `Maize common rust` gives `corn/common_rust`.

    A name without a slash is split after the known crop, or one of `other_crops`, that starts it.
    """
    crop, slash, condition = name.partition("/")
    if not slash:
        words = snake_case(name).split("_")
        for length in range(min(len(words), _MOST_WORDS_IN_A_CROP), 0, -1):
            if crop_named(leading := "_".join(words[:length])) in {*KNOWN_CROPS, *other_crops}:
                crop, condition = leading, "_".join(words[length:])
                break
    return "/".join(filter(None, (crop_named(crop), snake_case(condition))))


def is_misspelling(name: str, of: str) -> bool:
    """Whether two names in snake case differ only by slips of a letter or two, or by spaces."""
    words, right_words = name.split("_"), of.split("_")
    return "".join(words) == "".join(right_words) or (
        len(words) == len(right_words)
        and all(
            sorted(word) == sorted(right)
            or SequenceMatcher(None, word, right).ratio() >= _LEAST_LIKENESS
            for word, right in zip(words, right_words, strict=True)
        )
    )
