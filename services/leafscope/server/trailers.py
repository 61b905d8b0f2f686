"""Writes an error into the trailing metadata of a gRPC call."""

from google.protobuf.any import pack
from google.rpc import error_details_pb2, status_pb2  # type: ignore[import-untyped]
from grpc_status import rpc_status

from leafscope.errors import LeafscopeError
from leafscope.rpc.statuses import OUR_ERROR, REASON

_DOMAIN = "leafscope"
# Stops gRPC's own retries, which would otherwise multiply at each hop.
_NO_RETRY = ("grpc-retry-pushback-ms", "-1")


def trailers_of(error: LeafscopeError) -> tuple[tuple[str, str | bytes], ...]:
    """The trailing metadata for an error, with its reason as a `google.rpc.ErrorInfo` too."""
    info = error_details_pb2.ErrorInfo(reason=error.reason, domain=_DOMAIN)
    status = status_pb2.Status(code=error.code, message=str(error), details=[pack(info)])
    ours = (OUR_ERROR, "1"), (REASON, error.reason)
    return (*ours, _NO_RETRY, *rpc_status.to_status(status).trailing_metadata)
