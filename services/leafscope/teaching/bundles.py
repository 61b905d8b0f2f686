"""Writes a taught bundle: a copy of the bundle that it started from, with some files replaced."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from leafscope.models.bundle import Bundle, replaceable_bundle
from leafscope.models.manifest import FORMAT_VERSION, Manifest
from leafscope.storage.outputs import atomic_write


def taught_manifest(base: Bundle, out: Path) -> Manifest:
    """Make a taught bundle's manifest: the base's, named after `out`, with the next version.

    It refuses a folder that holds anything but an earlier version, so call it before long work.
    """
    name = re.sub(r"[^a-z0-9_]+", "-", out.resolve().name.lower()).strip("-_") or "taught"
    earlier = (base.manifest, replaceable_bundle(out, name, base.manifest.task))
    version = 1 + max((each.version for each in earlier if each and each.name == name), default=0)
    changes = {"format_version": FORMAT_VERSION, "name": name, "version": version}
    return base.manifest.model_copy(update=changes)


@contextmanager
def taught_bundle(base: Bundle, manifest: Manifest, out: Path) -> Iterator[Path]:
    """Yield a folder with copies of the base's networks, to which the caller adds its files.

    The manifest is then written, and the folder atomically becomes `out`.
    """
    with atomic_write(out) as folder:
        folder.mkdir()
        for name in base.manifest.checksums:
            # Exported formats are left behind: `leafscope export` makes them again.
            if name.endswith((".tflite", ".npz")) and Path(name).name == name:
                shutil.copyfile(base.file(name), folder / name)
        yield folder
        Bundle.seal(folder, manifest)
