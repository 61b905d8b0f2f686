"""Keeps TensorFlow's server between workers off the network when they are all on one machine.

That server runs any graph for anyone, and 0.0.0.0 is written into TensorFlow's source: no setting
narrows where it listens. So its socket is tied to the loopback device once it exists.
"""

import os
import socket
import sys
from ipaddress import ip_address

import psutil


def keep_listeners_to_loopback() -> None:
    """Make this process's sockets that listen everywhere accept only loopback. Linux only."""
    if sys.platform != "linux":
        return
    for each in psutil.Process().net_connections():
        listens = each.status == psutil.CONN_LISTEN
        if listens and each.laddr and ip_address(each.laddr.ip).is_unspecified:
            with socket.socket(fileno=os.dup(each.fd)) as listener:
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
