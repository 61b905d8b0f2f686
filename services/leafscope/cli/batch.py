"""Runs a command over many photos in parallel, showing and saving each result in order.

A photo that cannot be read gets an error of its own, and the rest go on.
"""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from leafscope.cli.display import Display
from leafscope.cli.journal import Key
from leafscope.cli.layouts import Layout
from leafscope.cli.outages import OUTAGES, retry_policy
from leafscope.cli.pictures import PictureFolder
from leafscope.cli.recording import Recording, recording
from leafscope.cli.result_tables import tables_for
from leafscope.cli.stamps import stamp_of
from leafscope.cli.stopping import stopping_cleanly
from leafscope.cli.terminal import print_note
from leafscope.client.photos import name_of
from leafscope.errors import (
    InvalidInputError,
    LeafscopeError,
    SetupError,
    UnauthenticatedError,
)
from leafscope.execution.parallel import in_parallel
from leafscope.imaging.files import PhotoFinder
from leafscope.imaging.pages import Page, pages_of
from leafscope.messages.refusals import refusal
from leafscope.messages.results import Result
from leafscope.v1.gateway_pb2 import DiagnoseResponse, Refusal

type PhotoOrPage = str | Page
"""A photo's path, or one page of a file."""

_OUTAGE_CODES = {each.code for each in OUTAGES}


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """The output options of a command: its JSON, tables and picture folders."""

    as_json: bool = False
    csv: Path | None = None
    leaves_csv: Path | None = None
    lesions_csv: Path | None = None
    overlay: Path | None = None
    masks: Path | None = None
    resume: bool = False


class Batch:
    """One command's run over its photos.

    Making it finds the photos and checks the output paths, so that a mistake is reported before any
    work is done.
    """

    def __init__(self, paths: list[str], layout: Layout, outputs: Outputs) -> None:
        finder = PhotoFinder()
        self.photos = [
            page for path in paths for file in finder.find(path) for page in pages_of(file)
        ]
        if not self.photos:
            raise InvalidInputError(f"no photos found; skipped {finder.skipped} other files")
        self._layout, self._outputs, self._skipped = layout, outputs, finder.skipped
        self._tables = tables_for(
            layout.csv_columns, outputs.csv, outputs.leaves_csv, outputs.lesions_csv
        )
        if outputs.resume and not self._tables:
            raise InvalidInputError("--resume goes on with a table; name it with --csv")
        self._folders = [
            PictureFolder(folder, field, suffix, list(map(str, self.photos)))
            for folder, field, suffix in (
                (outputs.overlay, "overlay_jpeg", layout.overlay_suffix),
                (outputs.masks, "mask_png", ".mask.png"),
            )
            if folder
        ]
        self.retries = retry_policy(len(self.photos))
        self._counts = Counter[str]()

    def run(self, work: Callable[[PhotoOrPage], Result], settings: Mapping[str, str] = {}) -> None:
        """Call `work` on each photo, on every core, retrying while a service is down.

        `settings` lists what the results depend on. `--resume` reuses rows only if it is unchanged.
        """
        self.report(partial(self._attempt, work), settings)

    def report(
        self,
        result_of: Callable[[PhotoOrPage], Result],
        settings: Mapping[str, str],
        *,
        shown: bool = True,
        followed: Sequence[str] = (),
    ) -> None:
        """Get each photo's result from `result_of`, and save and show the results in order.

        `followed` is advice that the screen leaves out, since the user has taken it.
        """
        keys = _keys(self.photos)
        with stopping_cleanly(), ExitStack() as stack:
            record = None
            if self._tables:
                stamps = dict(zip(keys, map(stamp_of, self.photos), strict=True))
                folders = f"{self._outputs.overlay} {self._outputs.masks}"
                settings = {**settings, "the pictures' folders": folders}
                record = stack.enter_context(
                    recording(self._tables, stamps, settings, self._outputs.resume)
                )
            done = False
            try:
                self._go_through(keys, result_of, record, shown, followed)
                done = True
            finally:
                self.retries.cancel()
                if record:
                    record.close(finished=done and not self._counts["failed"])
                with suppress(OSError):  # The terminal may be gone.
                    self._summarise(record.notes if record else [])

    @property
    def exit_status(self) -> int:
        """The command's exit status: 1 if any photo was refused or a service failed, else 0."""
        return int(bool(self._counts["refused"] or self._counts["failed"]))

    def _go_through(
        self,
        keys: list[Key],
        result_of: Callable[[PhotoOrPage], Result],
        record: Recording | None,
        shown: bool,
        followed: Sequence[str],
    ) -> None:
        reusable = record.reusable if record else set()
        photos = dict(zip(keys, self.photos, strict=True))
        to_do = (photos[key] for key in keys if key not in reusable)
        # Closing it cancels the photos that are queued, so that a stopped run ends at once.
        fresh = cast("Generator[Result]", in_parallel(result_of, to_do))
        names = [key.image_id for key in keys]
        display = Display(self._layout, names, self._outputs.as_json, followed)
        with closing(fresh), display:
            for key, photo in photos.items():
                if record and key in reusable:
                    self._counts["done earlier"] += 1
                    display.show_earlier(record.result(key))
                    continue
                result = next(fresh)
                for folder in () if isinstance(result, Refusal) else self._folders:
                    folder.move_from(result, str(photo))
                status = _status(result)
                if record:
                    record.add(key, result, failed=status != "read")
                self._counts[status] += 1
                if shown:
                    display.show(result)

    def _attempt(self, work: Callable[[PhotoOrPage], Result], photo: PhotoOrPage) -> Result:
        try:
            return self.retries.run(partial(work, photo), _lacks_severity)
        except SetupError, UnauthenticatedError:
            raise  # Every photo would fail in the same way.
        except LeafscopeError as error:
            return refusal(name_of(photo), error)
        except Exception as error:  # A fault of ours that one photo meets should spare the others.
            return refusal(name_of(photo), LeafscopeError(f"internal error: {error!r}"))

    def _summarise(self, table_notes: list[str]) -> None:
        counts = self._counts
        notes = [
            counts.total() and f"{counts['read']} read",
            *(f"{counts[each]} {each}" for each in ("done earlier", "refused") if counts[each]),
            counts["failed"] and f"{counts['failed']} incomplete, as a service was down or busy",
            counts.total() and self._skipped and f"other files skipped: {self._skipped}",
            *(folder.summary() for folder in self._folders if counts.total()),
            *table_notes,
        ]
        if any(notes):
            print_note("; ".join(str(note) for note in notes if note))


def _lacks_severity(result: Result) -> bool:
    return isinstance(result, DiagnoseResponse) and result.severity_failed


def _status(result: Result) -> str:
    """Class a result as `read`, `refused` (the photo's fault) or `failed` (a service's)."""
    if isinstance(result, Refusal):
        return "failed" if result.error.code in _OUTAGE_CODES else "refused"
    return "failed" if _lacks_severity(result) else "read"


def _keys(photos: list[PhotoOrPage]) -> list[Key]:
    seen, keys = Counter[str](), []
    for name in map(name_of, photos):
        keys.append(Key(name, seen[name]))
        seen[name] += 1
    return keys
