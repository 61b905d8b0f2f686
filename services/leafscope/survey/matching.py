"""Matches the photo names that a user typed in a table to the photo paths in the results."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from leafscope.storage.tables import Row

_PAGE = re.compile(r"(?<=\.tif)#\d+$|(?<=\.tiff)#\d+$", re.I)
_ABSOLUTE = re.compile(r"([a-z]:)?/")


def match_names(image_ids: Collection[str], names: Collection[str]) -> dict[str, list[str]]:
    """Map each typed name to the photos that it fits. A full path is preferred to an ending."""
    wholes, endings = defaultdict(list), defaultdict(list)
    here = path_key(str(Path.cwd()))
    for image_id in image_ids:
        path = path_key(image_id)
        for whole in {path, file := _PAGE.sub("", path), f"{here}/{path}", f"{here}/{file}"}:
            if whole in names:
                wholes[whole].append(image_id)
        for ending in {*_endings(path), *_endings(file), *_endings(_without_extension(file))}:
            if ending in names:
                endings[ending].append(image_id)
    found = endings | wholes
    if absolute := [name for name in names if name not in found and _ABSOLUTE.match(name)]:
        found |= _matches_from_elsewhere(image_ids, absolute)
    return found


def _matches_from_elsewhere(image_ids: Iterable[str], names: list[str]) -> dict[str, list[str]]:
    """Match full paths from another computer to the results that they end with."""
    by_path = defaultdict(list)
    for image_id in image_ids:
        if "/" in (path := path_key(image_id)):
            for whole in {path, _PAGE.sub("", path)}:
                by_path[whole].append(image_id)
    return {
        name: next((by_path[each] for each in _endings(name) if each in by_path), [])
        for name in names
    }


def check_one_file(row: Row, image_ids: list[str]) -> None:
    """Raise an error if a row's name fits several files. The pages of one TIFF count as one."""
    if len(image_ids) > 1 and len(files := {_PAGE.sub("", each) for each in image_ids}) > 1:
        both = " and ".join(sorted(files)[:2])
        raise row.error(f"{row.get('photo')!r} fits several results: {both}; add its folder")


def _endings(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.partition("/")[2]


def _without_extension(path: str) -> str:
    stem, _, extension = path.rpartition(".")
    return stem if stem and "/" not in extension else path


def path_key(name: str) -> str:
    """Normalise a path for comparison, as Windows would: any letter case, and either slash."""
    first, *rest = unicodedata.normalize("NFC", name.casefold()).replace("\\", "/").split("/")
    return "/".join([first] * (first != ".") + [part for part in rest if part not in ("", ".")])
