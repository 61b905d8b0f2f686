"""Opens and writes model bundles. A bundle is a folder with a trained model and its manifest."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leafscope.errors import SetupError
from leafscope.models.manifest import Manifest, TaskName

MANIFEST = "manifest.json"
_BUNDLED = Path(__file__).with_name("bundled")
SHIPPED = {name: _BUNDLED / name for name in ("finder", "classifier", "segmenter", "generator")}
SHIPPED_ENCODERS = _BUNDLED / "encoders"
"""The shipped bundles keep their common encoder here. Any other bundle has a copy of its own."""


@dataclass(frozen=True)
class Bundle:
    """An open model bundle. Each file is checked against the manifest's checksum before use."""

    folder: Path
    manifest: Manifest

    @classmethod
    def named(cls, name: str) -> Self:
        """Open a folder or, where there is none, the shipped bundle of exactly that name.

        A path such as `./classifier` never means a shipped bundle.
        """
        return cls.open(Path(name) if Path(name).exists() else SHIPPED.get(name, Path(name)))

    @classmethod
    def open(cls, folder: Path, task: TaskName | None = None) -> Self:
        """Open the bundle in a folder, checking that it is for `task` if that is given."""
        if not (folder / MANIFEST).is_file():
            raise SetupError(
                f"{folder} is not a bundle: it has no {MANIFEST}. Give the folder that "
                "`leafscope teach` or `export` wrote, or the OUT/bundle of `leafscope train`"
            )
        manifest = Manifest.load(folder / MANIFEST)
        if task not in (None, manifest.task):
            raise SetupError(f"{folder} is a bundle for {manifest.task}; give one for {task}")
        return cls(folder, manifest)

    @classmethod
    def seal(cls, folder: Path, manifest: Manifest) -> Self:
        """Write the manifest, with the checksums of the files now in the folder."""
        files = sorted(p for p in folder.rglob("*") if p.is_file() and p.name != MANIFEST)
        checksums = {path.relative_to(folder).as_posix(): _checksum(path) for path in files}
        manifest = manifest.model_copy(update={"checksums": checksums})
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        return cls(folder, manifest)

    @property
    def title(self) -> str:
        """The model's `name/version`."""
        return self.manifest.title

    def file(self, name: str) -> Path:
        """The path of one of its files, after checking the file's checksum."""
        path = self.folder / name
        if not path.exists() and (SHIPPED_ENCODERS / name).exists():
            path = SHIPPED_ENCODERS / name
        if not path.is_file() or _checksum(path) != self.manifest.checksums.get(name):
            raise SetupError(
                f"{self.folder / name} is missing or has changed; copy the whole bundle again"
            )
        return path


def replaceable_bundle(out: Path, name: str, task: TaskName) -> Manifest | None:
    """Check that a new bundle may be written to `out`, and return the manifest that it replaces.

    The folder must be absent, empty, or hold only an earlier version of the same model.
    """
    if out.exists() and not out.is_dir():
        raise SetupError(f"{out} is a file; give a new folder for the bundle")
    present = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    earlier = Bundle.open(out).manifest if MANIFEST in present else None
    if earlier:
        if (earlier.name, earlier.task) != (name, task):
            raise SetupError(f"{out} holds the model {earlier.name}; choose another folder")
        present -= {MANIFEST, *earlier.checksums}
    if present:
        raise SetupError(
            f"{out} holds {min(present)}, which is no bundle's; choose an empty folder"
        )
    return earlier


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
