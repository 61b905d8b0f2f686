"""Opens a server's listening sockets."""

import socket

from leafscope.errors import SetupError


def listener(host: str, port: int, option: str, *, shared: bool = False) -> socket.socket:
    """Listen on a port. Other processes may listen on a `shared` one, and take some connections.

    `option` is the command-line option that the error names if the port is taken.
    """
    address = host.strip("[]")
    if address == "::" and not socket.has_dualstack_ipv6():  # As gRPC does where IPv6 is off.
        address = "0.0.0.0"
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server(
            (address, port), family=family, dualstack_ipv6=address == "::", reuse_port=shared
        )
    except OSError as error:
        raise SetupError(f"cannot listen on {host}:{port}; choose another {option}") from error
