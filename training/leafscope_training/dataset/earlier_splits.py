"""Keeps each photo in its train, val or test split when a manifest is replaced.

With new random splits, photos that a model was trained on would end up testing it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from leafscope.errors import InvalidInputError, SetupError
from leafscope_training.dataset.manifest import SPLITS, LabelledPhoto, read_manifest

_ADVICE = (
    "Correct it, or delete it to deal every photo afresh; a model that was trained on the old "
    "splits must then be trained again"
)


def earlier_splits(photos: Sequence[LabelledPhoto], manifest: Path) -> dict[Path, str]:
    """Look up each photo's split in an existing manifest, if there is one.

    A photo that has moved is matched by the ending of its path. If that fits several old entries,
    train is preferred to val and val to test, so that no training photo leaks into a test.
    """
    if not manifest.exists():
        return {}
    try:
        listed = {photo.path.resolve(): photo.split for photo in read_manifest(manifest)}
    except InvalidInputError as error:
        raise SetupError(f"the old manifest's splits cannot be kept: {error}. {_ADVICE}") from error
    paths = {photo.path: photo.path.resolve() for photo in photos}
    gone = defaultdict(set)
    for path in listed.keys() - paths.values():
        for ending in _endings(path):
            gone[ending].add(listed[path])
    splits = {}
    for path, resolved in paths.items():
        if resolved in listed:
            splits[path] = listed[resolved]
        elif moved := next((gone[each] for each in _endings(resolved) if each in gone), None):
            splits[path] = min(moved, key=SPLITS.index)
    if listed and not splits:
        raise SetupError(
            f"the old manifest's splits cannot be kept: {manifest} names none of these photos, "
            f"as when they were renamed. {_ADVICE}"
        )
    return splits


def _endings(path: Path) -> Iterator[tuple[str, ...]]:
    """The longest first, without the extension, which changes when a photo is converted."""
    parts = path.with_suffix("").parts
    return (parts[start:] for start in range(len(parts)))
