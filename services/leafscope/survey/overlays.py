"""Finds the overlays that `--overlay` saved, and shrinks them for the report."""

import glob
from collections.abc import Collection, Iterable
from pathlib import Path

from natsort import natsorted

from leafscope.imaging import read
from leafscope.imaging.encoding import jpeg
from leafscope.imaging.pixels import shrink_to

_SIDE = 800


def overlay_pictures(
    folder: Path, wanted: Iterable[str], known: Collection[str]
) -> dict[str, bytes]:
    """Return a small JPEG of each wanted photo's overlay. `known` holds all photos' ids."""
    paths = {image_id: _overlay_path(folder, image_id, known) for image_id in wanted}
    return {name: jpeg(shrink_to(read(path), _SIDE)) for name, path in paths.items() if path}


def _overlay_path(folder: Path, image_id: str, known: Collection[str]) -> Path | None:
    """Find a photo's overlay, named by an ending of its path that fits no other photo."""
    parts = Path(image_id).parts
    for start in range(Path(image_id).is_absolute(), len(parts)):
        ending = Path(*parts[start:])
        stem = glob.escape(str(ending))
        # A photo that was measured again has numbered overlays, and the last is the newest.
        again = natsorted(folder.glob(f"{stem}.[0-9]*.overlay.jpg"))
        if ".." not in ending.parts and (found := [*folder.glob(f"{stem}.overlay.jpg"), *again]):
            name = f"/{ending.as_posix()}"
            fits = sum(f"/{other}".replace("\\", "/").endswith(name) for other in known)
            return found[-1] if fits == 1 or start == 0 else None
    return None
