"""The journal of a run: each finished photo's result, and the settings that made it.

It is a SQLite file beside the run's table, so that a run that is killed at any moment loses no
finished photo. The tables are written from it, and `--resume` goes on from it.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from leafscope.errors import SetupError
from leafscope.messages.results import Result
from leafscope.v1.gateway_pb2 import DiagnoseResponse, Refusal
from leafscope.v1.severity_pb2 import MeasureResponse

_FORMAT_VERSION = 1
_KINDS = {kind.__name__: kind for kind in (DiagnoseResponse, MeasureResponse, Refusal)}
# The exclusive lock keeps out a second run, and lets the log work on a network drive.
_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS run (format_version PRIMARY KEY, state);
CREATE TABLE IF NOT EXISTS results (
    image_id, repeat, stamp, failed, kind, message, PRIMARY KEY (image_id, repeat)
);
"""


class Key(NamedTuple):
    """Identifies one photo within a run."""

    image_id: str
    repeat: int
    """How many times the run has named the same photo before."""


class Entry(NamedTuple):
    """The status of a stored result: which version of the file it is for, and if it failed."""

    stamp: str
    """Of the photo's file as it was read; empty if there was no such file."""
    failed: bool


@dataclass
class RunState:
    """A run's settings, and whether it finished."""

    settings: dict[str, str]
    finished: bool = False
    written_tables: list[str] = field(default_factory=list)
    """The tables whose files were last written from this journal, by their absolute paths."""


class Journal:
    """Stores a run's state and results in SQLite. Each change is committed as it is made."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def state(self) -> RunState | None:
        """The stored state of the run, or None for a new journal."""
        query = "SELECT state FROM run WHERE format_version = ?"
        row = self._connection.execute(query, [_FORMAT_VERSION]).fetchone()
        return RunState(**json.loads(row[0])) if row else None

    def update(self, state: RunState, forget: Iterable[Key] = ()) -> None:
        """Store the run's state and delete the results in `forget`, in one transaction."""
        with self._connection as connection:
            connection.executemany("DELETE FROM results WHERE image_id = ? AND repeat = ?", forget)
            connection.execute(
                "REPLACE INTO run VALUES (?, ?)", [_FORMAT_VERSION, json.dumps(asdict(state))]
            )

    def entries(self) -> dict[Key, Entry]:
        """The status of every stored result, in the order that they were added."""
        query = "SELECT image_id, repeat, stamp, failed FROM results ORDER BY rowid"
        return {Key(*row[:2]): Entry(*row[2:]) for row in self._connection.execute(query)}

    def result(self, key: Key) -> Result:
        """Read one photo's stored result."""
        query = "SELECT kind, message FROM results WHERE image_id = ? AND repeat = ?"
        kind, message = self._connection.execute(query, key).fetchone()
        return _KINDS[kind].FromString(message)

    def add(self, key: Key, entry: Entry, result: Result) -> None:
        """Store a photo's result, replacing any earlier one."""
        with self._connection as connection:
            connection.execute(
                "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)",
                [*key, *entry, type(result).__name__, result.SerializeToString()],
            )


@contextmanager
def journal_beside(table: Path) -> Iterator[Journal]:
    """Open or start the journal of the run that writes this table."""
    path = table.with_name(f".{table.name}.resume")
    try:
        with closing(sqlite3.connect(path, timeout=1)) as connection:
            connection.executescript(_SETUP)
            yield Journal(connection)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise SetupError(f"another run is writing {table}; wait for it to end") from error
        raise SetupError(
            f"{table} cannot be written: {error}; check that its folder is yours and has room"
        ) from error
    except sqlite3.DatabaseError as error:
        raise SetupError(f"{path} is damaged ({error}); delete it, and run this again") from error
