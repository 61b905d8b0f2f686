"""gRPC statuses, by the codes that our errors carry."""

import grpc

STATUSES = {status.value[0]: status for status in grpc.StatusCode}

OUR_ERROR = ("leafscope-error", "1")
"""Marks a status that a Leafscope server chose, as against one from the transport."""

NO_RETRY = ("grpc-retry-pushback-ms", "-1")
"""Stops gRPC's own retries, which would otherwise multiply at each hop."""
