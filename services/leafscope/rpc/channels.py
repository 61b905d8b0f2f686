"""A gRPC channel that balances over replicas, retries safely, and follows its certificates."""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import grpc

from leafscope.security.rotation import Reloading
from leafscope.security.tls import Certificates

type Tls = Path | bool
"""A folder of certificates, True to trust the public authorities, or False for plain text."""

_LOOK_UP_SECONDS = 3

# A call does no more when repeated, so any may be sent again. A refusal for overload never is.
# A server cancels the calls that reach it in the moment that it begins to stop.
_RETRY = {
    "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
    "maxAttempts": 4,
    "initialBackoff": "0.05s",
    "maxBackoff": "0.5s",
    "backoffMultiplier": 3,
}
_POLICY = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [{"name": [{}], "retryPolicy": _RETRY}],
    "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
}
_OPTIONS = [
    # An answer with pictures may be over gRPC's default of 4 MB.
    ("grpc.max_receive_message_length", 200_000_000),
    ("grpc.service_config", json.dumps(_POLICY)),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.per_rpc_retry_buffer_size", 4_000_000),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
]
# A replica that vanishes with its node closes no connection; only a ping finds that out.
PINGS = (
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 2000),
    ("grpc.http2.ping_timeout_ms", 2000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.min_reconnect_backoff_ms", 2000),
)


class Channel:
    """A gRPC channel that reopens when its certificates change. Calls end on the old one."""

    _library: Any = grpc

    def __init__(self, address: str, tls: Tls, options: tuple[tuple[str, int], ...] = ()) -> None:
        self._address, self._options = address, [*_OPTIONS, *options]
        self._certificates = Reloading(
            lambda: Certificates.read(tls) if isinstance(tls, Path) else tls and Certificates()
        )
        self._lock = threading.Lock()
        self._open(self._certificates.get())

    def stub[Stub](self, kind: Callable[[grpc.Channel], Stub]) -> Stub:
        with self._lock:
            if (certificates := self._certificates.get()) != self._opened_with:
                self._open(certificates)
            if kind not in self._stubs:
                self._stubs[kind] = kind(self._channel)
            return self._stubs[kind]  # type: ignore[no-any-return]

    def look_up_again(self) -> None:
        """After a failure, reopen a `dns:` address so that its replicas are looked up afresh.

        A headless Service with no ready pod has no name, and gRPC then waits up to two minutes
        before it asks again, whatever the channel's options say.
        """
        with self._lock:
            is_old = time.monotonic() - self._opened_at > _LOOK_UP_SECONDS
            if is_old and self._address.startswith("dns:"):
                self._open(self._opened_with)

    def close(self) -> None:
        self._channel.close()

    def _open(self, certificates: Certificates | bool) -> None:
        self._opened_with: Certificates | bool = certificates
        self._opened_at: float = time.monotonic()
        self._stubs = dict[object, Any]()
        if isinstance(certificates, Certificates):
            credentials = certificates.for_channel()
            self._channel = self._library.secure_channel(self._address, credentials, self._options)
        else:
            self._channel = self._library.insecure_channel(self._address, self._options)


class AsyncChannel(Channel):
    """A `Channel` for `grpc.aio`. Make it, use it and close it on one event loop."""

    _library = grpc.aio

    async def aclose(self) -> None:
        await self._channel.close()
