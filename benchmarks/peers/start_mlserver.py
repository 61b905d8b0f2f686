"""Runs the `mlserver` command on Python 3.14, which MLServer 1.7 was not written for.

Its workers expect an event loop to exist. Each imports this file as it starts, and so gets one.
"""

import asyncio

import uvloop
from mlserver.cli import main

uvloop.install()
asyncio.set_event_loop(uvloop.new_event_loop())

if __name__ == "__main__":
    main()
