"""A server's log: JSON for machines, and plain lines on a terminal."""

import logging
import sys
from contextvars import ContextVar

from pythonjsonlogger.json import JsonFormatter

request_id: ContextVar[str] = ContextVar("request_id", default="")


def start_logging(level: str) -> None:
    """Send the log to standard error. A line written during a call carries its request id."""
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    handler = logging.StreamHandler()
    handler.addFilter(_add_request_id)
    if not sys.stderr.isatty():
        names = {"levelname": "level", "name": "logger"}
        fields = ["levelname", "name", "message"]
        handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp=True))
    plain = "%(asctime)s %(levelname)s %(message)s"
    logging.basicConfig(level=level.upper(), handlers=[handler], format=plain)


def _add_request_id(record: logging.LogRecord) -> bool:
    if request_id.get():
        record.request_id = request_id.get()
    return True
