"""Writes a run's results to its CSV tables, so that a stopped run loses nothing and can resume.

Each result goes into the journal and the partial files as it comes. A table is replaced once the
run has finished. An unfinished run writes it only if it is new, or came from the same journal.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import typer

from leafscope.cli.journal import Entry, Journal, Key, RunState, journal_beside
from leafscope.cli.result_tables import ResultTable
from leafscope.cli.stamps import is_unchanged
from leafscope.errors import SetupError
from leafscope.messages.results import Result, cells
from leafscope.storage.outputs import writing_to
from leafscope.v1.gateway_pb2 import Refusal

_AFRESH = "leave out --resume to start afresh"


class Recording:
    """Saves one run's results to its journal and tables, and finds those that can be reused.

    `stamps` maps the run's photos, in order, to their files' stamps (see `stamps.py`).
    """

    def __init__(
        self,
        journal: Journal,
        tables: list[ResultTable],
        stamps: Mapping[Key, str],
        settings: dict[str, str],
        resume: bool,
    ) -> None:
        self._journal, self._tables, self._stamps = journal, tables, stamps
        self._state, self._started = RunState(settings), False
        self._kept: dict[Key, Entry] = {}
        self._held_back: list[tuple[Key, Result, bool]] = []
        self.reusable: set[Key] = set()
        """The photos that an earlier run has done, and that need not be done again."""
        self.notes: list[str] = []
        """Once it is closed, where the rows are."""
        earlier = journal.state()
        if earlier and earlier.settings == settings:
            self._carry_over(earlier, resume)
        elif resume:
            self._check_starting_afresh(earlier)
        self._earlier_models = {
            each for key in self.reusable for each in _models(journal.result(key))
        }

    def result(self, key: Key) -> Result:
        """The stored result of a reusable photo."""
        return self._journal.result(key)

    def add(self, key: Key, result: Result, *, failed: bool) -> None:
        """Record a result. A failed one will be done again by a run that resumes."""
        self._check_models(result)
        self._held_back.append((key, result, failed))
        # A mistyped path or a server that is down must leave an earlier run as it was.
        if self._started or not isinstance(result, Refusal):
            self._save()

    def close(self, *, finished: bool) -> None:
        """Write the final tables.

        An unfinished run leaves its rows in the partial files if it would otherwise replace another
        run's table.
        """
        existing = [table for table in self._tables if table.exists() or table.partial.exists()]
        if not (self._started or self.reusable or (self._held_back and not existing)):
            self.notes = [
                f"no photo was read, so {each.path} is left as it was" for each in existing
            ]
            return
        self._save()
        self._forget_former_names()
        for table in self._tables:
            self._write(table, finished)
        if unnamed := [key.image_id for key in self._kept if key not in self._stamps]:
            self.notes.append(
                f"earlier photos that are no longer named, and keep their rows: {len(unnamed)}, "
                f"such as {unnamed[0]}"
            )
        self._state.finished = finished
        self._journal.update(self._state)
        if not finished:
            self.notes.append("to finish, run the same command with --resume")

    def _carry_over(self, earlier: RunState, resume: bool) -> None:
        stored = self._journal.entries()
        if resume:
            self._state.written_tables = earlier.written_tables
            # A photo that is no longer named keeps its rows, but a mistyped path does not.
            self._kept = {key: entry for key, entry in stored.items() if entry.stamp}
            self.reusable = {
                key
                for key, entry in self._kept.items()
                if not entry.failed and is_unchanged(entry.stamp, self._stamps.get(key, ""))
            }
        elif not earlier.finished:
            # Someone who forgot --resume can then stop this run and lose nothing.
            self._kept = {key: entry for key, entry in stored.items() if key in self._stamps}

    def _check_starting_afresh(self, earlier: RunState | None) -> None:
        """Check that, with nothing to resume, doing every photo again would lose no row."""
        cause = "there is no record of an earlier run"
        if earlier:
            changed = sorted(dict(earlier.settings.items() ^ self._state.settings.items()))
            cause = f"the earlier run differs in {', '.join(changed)}"
            if not earlier.finished:
                raise SetupError(f"{cause}; resume it as it was started, or {_AFRESH}")
        for table in filter(ResultTable.exists, self._tables):
            if not table.lists_only(key.image_id for key in self._stamps):
                raise SetupError(f"{cause}, and {table.path} has other photos' rows; {_AFRESH}")
        typer.echo(f"{cause}, so every photo is done", err=True)

    def _check_models(self, result: Result) -> None:
        """Refuse a result from another model than the earlier run's. A server's may change."""
        earlier_kinds = {kind for kind, _ in self._earlier_models}
        for kind, name in _models(result) - self._earlier_models:
            if kind in earlier_kinds:
                raise SetupError(f"the {kind} is now {name}, unlike the earlier run's; {_AFRESH}")

    def _save(self) -> None:
        if not self._started:
            self._journal.update(self._state, forget=self._journal.entries().keys() - self._kept)
            for table in self._tables:
                table.write(table.partial, self._results())
            self._started = True
        while self._held_back:
            key, result, failed = self._held_back.pop(0)
            is_new, entry = key not in self._kept, Entry(self._stamps[key], failed)
            self._journal.add(key, entry, result)
            self._kept[key] = entry
            for table in self._tables if is_new else ():
                table.append(result)

    def _forget_former_names(self) -> None:
        """Drop the old rows of photos that now have another name, so that none counts twice."""
        named = {key: entry for key, entry in self._kept.items() if key in self._stamps}
        done = {self._stamps[key] for key, entry in named.items() if not entry.failed}
        refused = {self._stamps[key] for key in named} - done
        former = [
            key
            for key, entry in self._kept.items()
            if key not in named
            and (entry.stamp in done or (entry.failed and entry.stamp in refused))
        ]
        self._journal.update(self._state, forget=former)
        for key in former:
            del self._kept[key]

    def _write(self, table: ResultTable, finished: bool) -> None:
        place = str(table.path.absolute())
        replaces = table.exists() and place not in self._state.written_tables
        if replaces and not finished:
            table.write(table.partial, self._results())
            self.notes.append(f"{table.path} is left as it was; new rows in {table.partial}")
            return
        table.write(table.path, self._results())
        with writing_to(table.partial):
            table.partial.unlink(missing_ok=True)
        self._state.written_tables = sorted({*self._state.written_tables, place})
        self.notes.append(f"table in {table.path}" + ", in place of the earlier one" * replaces)

    def _results(self) -> Iterator[Result]:
        """Read the results: this run's photos in order, then those only an earlier run named."""
        keys = dict.fromkeys([*self._stamps, *self._kept])
        return (self._journal.result(key) for key in keys if key in self._kept)


@contextmanager
def recording(
    tables: list[ResultTable], stamps: Mapping[Key, str], settings: dict[str, str], resume: bool
) -> Iterator[Recording]:
    """Open the journal beside the first table, and yield a `Recording` for one run."""
    with writing_to(tables[0].path):
        tables[0].path.parent.mkdir(parents=True, exist_ok=True)
    with journal_beside(tables[0].path) as journal:
        yield Recording(journal, tables, stamps, settings, resume)


def _models(result: Result) -> set[tuple[str, str]]:
    found = cells(result)
    return {(kind, str(found[kind])) for kind in ("classifier", "segmenter") if found.get(kind)}
