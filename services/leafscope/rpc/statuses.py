"""Reads our errors back from gRPC statuses."""

from typing import Any

import grpc

from leafscope.errors import LeafscopeError, error_for

STATUSES = {status.value[0]: status for status in grpc.StatusCode}

OUR_ERROR = "leafscope-error"
"""The trailer that marks a status as a Leafscope server's, and not the transport's or a proxy's."""
REASON = "leafscope-reason"
"""The trailer with the error's reason, for callers that lack the `google.rpc` messages."""


def error_in(failure: grpc.RpcError) -> LeafscopeError | None:
    """The error that a Leafscope server sent, or None if the status came from anything else."""
    pairs: Any = failure.trailing_metadata() or ()
    trailers = dict(iter(pairs))
    if OUR_ERROR not in trailers:
        return None
    return error_for(failure.code().value[0], failure.details() or "", trailers.get(REASON, ""))
