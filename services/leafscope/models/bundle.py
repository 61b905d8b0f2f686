"""A bundle: the folder that holds one trained model and its manifest."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leafscope.errors import SetupError
from leafscope.models.manifest import Manifest, Task

MANIFEST = "manifest.json"
SHIPPED = {
    name: Path(__file__).with_name("bundled") / name
    for name in ("classifier", "segmenter", "generator")
}


@dataclass(frozen=True)
class Bundle:
    """Gives out a file only if it is the one that the manifest was written for."""

    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, location: Path, task: Task | None = None) -> Self:
        """Open a folder or, where there is none, the shipped bundle of that name."""
        folder = location if location.exists() else SHIPPED.get(str(location), location)
        if not (folder / MANIFEST).is_file():
            raise SetupError(
                f"{location} is not a bundle: it has no {MANIFEST}. Give the OUT/bundle "
                "that `leafscope train` wrote, or the folder from `leafscope export`"
            )
        manifest = Manifest.load(folder / MANIFEST)
        if task not in (None, manifest.task):
            raise SetupError(f"{location} is a bundle for {manifest.task}; give one for {task}")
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
        return f"{self.manifest.name}/{self.manifest.version}"

    def file(self, name: str) -> Path:
        path = self.folder / name
        if not path.is_file() or _checksum(path) != self.manifest.checksums.get(name):
            raise SetupError(f"{path} is missing or has changed; copy the whole bundle again")
        return path


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
