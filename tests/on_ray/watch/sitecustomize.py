"""Loaded by every Python process that a Ray test starts. It logs each host that the process tries
to reach, and stops the attempt unless the host is this machine or in the network HOSTS_ALLOWED."""

import os
import socket
import sys
from ipaddress import ip_address, ip_network
from pathlib import Path

LOCAL = {"127.0.0.1", "::1", "localhost", "0.0.0.0", "::", "", None, socket.gethostname()}
ALLOWED = ip_network(os.environ.get("HOSTS_ALLOWED", "127.0.0.1"), strict=False)


def is_local(host):
    try:
        return host in LOCAL or ip_address(host) in ALLOWED
    except ValueError:
        return False


def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    with Path(os.environ["HOSTS_LOG"]).open("a") as log:
        log.write("local\n" if is_local(host) else f"{host} from {sys.argv[0]}\n")
    if not is_local(host):
        raise OSError(f"the tests allow no connection to {host}")


sys.addaudithook(watch)
