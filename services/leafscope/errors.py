"""The exceptions that Leafscope raises. Each has the gRPC status code that callers see."""

import logging
from typing import ClassVar


class LeafscopeError(Exception):
    """The base of all Leafscope's errors. Its message says what is wrong, and what to do next.

    `reason` names the cause for programs, in upper snake case. Unless a more exact one is given,
    such as UNKNOWN_CROP, it is the name of the status code.
    """

    code: ClassVar[int] = 13
    reason = "INTERNAL"

    def __init__(self, message: str = "", *, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason or self.reason


class InvalidInputError(LeafscopeError):
    """A photo, file or argument cannot be used as it is."""

    code = 3
    reason = "INVALID_ARGUMENT"


class DeadlineError(LeafscopeError):
    """The answer did not come in time."""

    code = 4
    reason = "DEADLINE_EXCEEDED"


class OverloadedError(LeafscopeError):
    """The server has more work than it can queue; retry later."""

    code = 8
    reason = "RESOURCE_EXHAUSTED"


class SetupError(LeafscopeError):
    """A model bundle, a rule file, an output path or the installation cannot be used."""

    code = 9
    reason = "FAILED_PRECONDITION"


class UnavailableError(LeafscopeError):
    """A service cannot be reached."""

    code = 14
    reason = "UNAVAILABLE"


class UnauthenticatedError(LeafscopeError):
    """The API key is missing or wrong."""

    code = 16
    reason = "UNAUTHENTICATED"


def error_for(code: int, message: str, reason: str = "") -> LeafscopeError:
    """Rebuild the exception for a gRPC status code that a server returned."""
    kinds = {kind.code: kind for kind in LeafscopeError.__subclasses__()}
    return kinds.get(code, LeafscopeError)(message, reason=reason)


def for_caller(error: Exception) -> LeafscopeError:
    """Make an exception safe to send to a remote caller.

    A `LeafscopeError` is returned unchanged. Any other is logged, and replaced by a message that
    hides its details.
    """
    if isinstance(error, LeafscopeError):
        return error
    logging.getLogger(__name__).error("a call failed", exc_info=error)
    return LeafscopeError("internal error; see the server's log")
