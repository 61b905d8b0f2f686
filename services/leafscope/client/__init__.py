"""The Python client, with the results and errors that it gives."""

from leafscope.client.async_client import AsyncClient
from leafscope.client.client import Client
from leafscope.client.photos import PhotoInput
from leafscope.errors import (
    DeadlineError,
    InvalidInputError,
    LeafscopeError,
    OverloadedError,
    SetupError,
    UnauthenticatedError,
    UnavailableError,
)
from leafscope.v1.classification_pb2 import Doubt, Outcome
from leafscope.v1.gateway_pb2 import Refusal
from leafscope.v1.severity_pb2 import Stage

__all__ = [
    "AsyncClient",
    "Client",
    "DeadlineError",
    "Doubt",
    "InvalidInputError",
    "LeafscopeError",
    "Outcome",
    "OverloadedError",
    "PhotoInput",
    "Refusal",
    "SetupError",
    "Stage",
    "UnauthenticatedError",
    "UnavailableError",
]
