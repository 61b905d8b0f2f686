"""Writes files and folders atomically, with clear errors when they cannot be written."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from leafscope.errors import SetupError

DRAFT_PREFIX = ".leafscope-"
_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_write(target: Path, *, replace: bool = True) -> Iterator[Path]:
    """Write a file or folder atomically.

    Create it at the temporary path that this yields. When the block ends, it replaces `target`. If
    the block fails, `target` stays as it was.
    """
    check_replaceable(target)
    with writing_to(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=DRAFT_PREFIX, dir=target.parent))
    try:
        draft = staging / target.name
        try:
            yield draft
        except OSError as error:
            if error.errno not in _OUT_OF_SPACE:  # Any other may come from what the block reads.
                raise
            raise _unwritable(target, error) from error
        if not replace and target.exists():
            raise SetupError(f"{target} was written by another command meanwhile; run this again")
        with writing_to(target):
            if draft.is_dir() and target.is_dir():  # A rename cannot replace a folder with files.
                target.rename(staging / ".replaced")
            draft.replace(target)
    finally:
        shutil.rmtree(staging)


def check_replaceable(target: Path) -> None:
    """Refuse a device or a pipe, such as /dev/stdout, which a rename would destroy."""
    with writing_to(target):
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise SetupError(f"{target} is not an ordinary file; give the name of one")


@contextmanager
def writing_to(target: Path) -> Iterator[None]:
    """Turn a failure to write, such as a full disk, into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise _unwritable(target, error) from error


def _unwritable(target: Path, error: OSError) -> SetupError:
    advice = "; make room, and run this again" if error.errno in _OUT_OF_SPACE else ""
    return SetupError(f"{target} cannot be written: {error.strerror}{advice}")
