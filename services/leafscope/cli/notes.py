"""Words the notes under a result on screen: what is sure, what is missing, and what to try."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from leafscope.classification.advice import ADD_PHOTOS, NAME_THE_CROP, RETAKE
from leafscope.storage.tables import Cells

_OPTIONS = {ADD_PHOTOS: "--one-plant", NAME_THE_CROP: "--crop"}
"""The command's option for each piece of advice. The advice itself also serves the API."""


def notes_for(found: Cells) -> list[str]:
    """List one result's notes: what it is sure of, and why an answer or a severity is missing."""
    sure = [str(found.get("sure_crop") or ""), "diseased" if found.get("sure_diseased") else ""]
    reason = str(found.get("reason") or "")
    is_news = any(each.replace("_", " ") not in reason for each in sure)
    is_partly_sure = found.get("outcome") == "uncertain" and is_news
    notes = [
        is_partly_sure and f"Sure of this much: {', '.join(filter(None, sure))}.",
        found.get("other_diseases") and f"Also found: {found['other_diseases']}.",
        reason,
        found.get("outcome") != "no_leaf" and found.get("severity_reason"),
    ]
    return [_with_options(str(note)) for note in notes if note]


def notes_for_sheet(photo: Cells, leaves: Sequence[Cells]) -> list[str]:
    """List the notes of a photo's leaves, with each sentence once, after the leaves it is about."""
    numbers = defaultdict[str, list[str]](list)
    for leaf in leaves:
        for sentence in dict.fromkeys(_sentences(leaf)):
            numbers[sentence].append(str(leaf["leaf"]))
    by_leaves = defaultdict[tuple[str, ...], list[str]](list)
    # Advice comes last, after all the doubts that it answers.
    for sentence, own in sorted(numbers.items(), key=lambda each: "(--" in each[0]):
        by_leaves[tuple(own)].append(sentence)
    # The photo's reason, and what it is sure of, only repeat those of its leaves.
    rest = {key: value for key, value in photo.items() if not key.startswith(("reason", "sure_"))}
    return [
        *(sentence for sentence in _sentences(rest) if sentence not in numbers),
        *(f"{_leaves_named(own, len(leaves))}: {' '.join(x)}" for own, x in by_leaves.items()),
    ]


class AdviceGiven:
    """Remembers a run's advice, so that each piece is printed under only its first photo."""

    def __init__(self, followed: Iterable[str] = ()) -> None:
        self._given = {_with_options(advice) for advice in followed}

    def left_of(self, note: str) -> str:
        """Return the note without the advice that was given or followed already."""
        for advice in map(_with_options, (ADD_PHOTOS, NAME_THE_CROP, RETAKE)):
            if advice in self._given:
                note = note.replace(f" {advice}", "")
            elif advice in note:
                self._given.add(advice)
        return "" if note.endswith(":") else note


def _with_options(note: str) -> str:
    for advice, option in _OPTIONS.items():
        note = note.replace(advice, f"{advice.removesuffix('.')} ({option}).")
    return note


def _sentences(found: Cells) -> list[str]:
    return [each for note in notes_for(found) for each in re.split(r"(?<=\.) (?=[A-Z])", note)]


def _leaves_named(numbers: Sequence[str], count: int) -> str:
    if len(numbers) == count:
        return "Every leaf"
    return f"{'Leaves' if numbers[1:] else 'Leaf'} {', '.join(numbers)}"
