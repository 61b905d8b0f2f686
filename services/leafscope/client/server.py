"""A server's address, with the key and TLS settings by which a client calls it."""

import os
from pathlib import Path

from leafscope.client.local import backends_in
from leafscope.client.options import ClientKeywords
from leafscope.config.settings import Backends
from leafscope.errors import InvalidInputError, SetupError
from leafscope.rpc.channels import Channel, Tls
from leafscope.rpc.connection import DEFAULT_TIMEOUT, Connection, Headers
from leafscope.rpc.request_ids import REQUEST_ID, is_usable_id

_SWITCHES = {"": False, "0": False, "false": False, "1": True, "true": True}


class Server:
    """A server's checked address and credentials. A key or TLS of None is from the environment."""

    def __init__(self, address: str, options: ClientKeywords) -> None:
        if backends_in(options) != Backends():
            raise SetupError(
                "a server uses its own bundles and rules; give them to `leafscope serve`"
            )
        if address.lower().startswith(("http://", "https://")):
            raise SetupError(f"give the server as HOST:PORT with its gRPC port, not as {address}")
        key = _setting(options.get("api_key"), "LEAFSCOPE_API_KEY").strip()
        if not (key.isascii() and key.isprintable()):
            raise SetupError("an API key is one line of ASCII text")
        tls = _setting(options.get("tls"), "LEAFSCOPE_SERVER_TLS")
        self.address = address
        self.tls: Tls = _SWITCHES.get(tls.lower(), Path(tls))
        self._timeout = options.get("timeout", DEFAULT_TIMEOUT)
        self._headers: Headers = (("authorization", f"Bearer {key}"),) if key else ()

    def connection(self, channel: Channel, request_id: str) -> Connection:
        """The connection for one call, which sends its request id if it has one."""
        if request_id and not is_usable_id(request_id):
            raise InvalidInputError(
                f"the request id {request_id!r:.80} cannot be used; give up to 64 ASCII letters, "
                "digits and any of _ . : -"
            )
        headers = (*self._headers, (REQUEST_ID, request_id)) if request_id else self._headers
        return Connection(f"the server at {self.address}", channel, self._timeout, headers)


def _setting(given: object, variable: str) -> str:
    return os.environ.get(variable, "") if given is None else str(given)
