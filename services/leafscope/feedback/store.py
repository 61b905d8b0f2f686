"""Files examples in a folder or a bucket, within a quota."""

import logging
import os
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import LocalStore, ObjectStore, from_url

from leafscope.errors import OverloadedError, SetupError, UnavailableError
from leafscope.feedback.examples import FeedbackPhoto
from leafscope.storage.outputs import writing_to

_BUCKETS = ("s3://", "gs://", "az://")
# Each call lists the files, so tiny ones must not be able to make that list long.
_LEAST_CHARGED_BYTES = 50_000
_PATIENCE = timedelta(seconds=10)


class FeedbackStore:
    """Stores labelled photos in a folder or a bucket, within a quota.

    It keeps no count of its own, so servers may share the place, and it may be emptied at any time.
    Calls that run at once may each pass the quota by one photo.
    """

    def __init__(self, place: str, quota_bytes: int) -> None:
        self._store = _bucket(place) if "://" in place else _folder(Path(place))
        self._quota_bytes = quota_bytes

    def add(self, example: FeedbackPhoto) -> None:
        """Write the example whole. It replaces the same photo under any other label."""
        try:
            self._add(example)
        except (BaseError, OSError) as error:
            logging.getLogger(__name__).warning("feedback cannot be stored: %s", error)
            raise UnavailableError("the feedback store is unavailable") from error

    def _add(self, example: FeedbackPhoto) -> None:
        sizes = {each["path"]: each["size"] for batch in self._store.list() for each in batch}
        copies = {path for path in sizes if path.endswith(f"/{example.id}.jpg")}
        kept = [len(example.content), *(sizes[path] for path in sizes.keys() - copies)]
        if not copies and sum(max(x, _LEAST_CHARGED_BYTES) for x in kept) > self._quota_bytes:
            raise OverloadedError(
                "the feedback quota is used up; send this again once the operator has made room",
                reason="FEEDBACK_FULL",
            )
        self._store.put(example.path, example.content)
        for path in copies - {example.path}:
            self._store.delete(path)


def _folder(path: Path) -> ObjectStore:
    with writing_to(path):
        path.mkdir(parents=True, exist_ok=True)
    if not os.access(path, os.W_OK):
        raise SetupError(f"{path} cannot be written; give a folder that this user may write to")
    return LocalStore(path)


def _bucket(url: str) -> ObjectStore:
    if not url.startswith(_BUCKETS):
        raise SetupError(f"give --feedback a folder, or a bucket that starts {', '.join(_BUCKETS)}")
    try:
        return from_url(url, retry_config={"max_retries": 2, "retry_timeout": _PATIENCE})
    except (BaseError, ValueError) as error:
        raise SetupError(f"{url} cannot be used: {str(error).splitlines()[0]}") from error
