"""The real command and real servers, as child processes."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

COMMAND = Path(sys.executable).with_name("leafscope")


def leafscope(*arguments, status=0, command=COMMAND, **options):
    done = subprocess.run(
        [command, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def results(*arguments, **options):
    return [
        json.loads(line) for line in leafscope(*arguments, "--json", **options).stdout.splitlines()
    ]


@contextmanager
def server(*arguments):
    """A `leafscope serve` on a free loopback port, which its `address` and `url` name."""
    command = [COMMAND, "serve", *map(str, arguments), "--port", "0"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            found = (re.search(r"gRPC on ([\d.:]+)(?:, HTTP on (\S+))?", x) for x in process.stderr)
            process.address, process.url = next(filter(None, found)).groups()
            process.log = reader.submit(process.stderr.read).result  # A full pipe would block it.
            yield process
        finally:
            process.kill()


@contextmanager
def split_servers():
    """The gateway, classification and severity, each in its own process."""
    with server("classification") as classification, server("severity") as severity:
        behind = ("--classification-server", classification.address)
        with server("gateway", *behind, "--severity-server", severity.address) as gateway:
            yield {"gateway": gateway, "classification": classification, "severity": severity}
