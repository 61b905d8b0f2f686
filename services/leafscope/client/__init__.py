"""The Python client, with the results and errors that it gives."""

from leafscope.client.client import Client, Photo
from leafscope.errors import (
    DeadlineError,
    InvalidInputError,
    LeafscopeError,
    OverloadedError,
    SetupError,
    UnavailableError,
)
from leafscope.v1.classification_pb2 import Doubt, Outcome
from leafscope.v1.severity_pb2 import Stage

__all__ = [
    "Client",
    "DeadlineError",
    "Doubt",
    "InvalidInputError",
    "LeafscopeError",
    "Outcome",
    "OverloadedError",
    "Photo",
    "SetupError",
    "Stage",
    "UnavailableError",
]
