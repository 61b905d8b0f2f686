"""The real command and real servers, as child processes."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from typer.testing import CliRunner

from leafscope.cli.main import app

COMMAND = Path(sys.executable).with_name("leafscope")


def leafscope(*arguments, status=0, command=COMMAND, **options):
    done = subprocess.run(
        [command, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def invoke(*arguments, status=0):
    """The command in this process, which spares loading its libraries and models again."""
    done = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def run(*arguments, status=0):
    """All that the command prints, when it is run in this process."""
    return invoke(*arguments, status=status).output


def results(*arguments, through=leafscope, **options):
    """The command's JSON results. With `through=invoke`, it runs in this process."""
    printed = through(*arguments, "--json", **options).stdout
    return [json.loads(line) for line in printed.splitlines()]


@contextmanager
def server(*arguments, **options):
    """A `leafscope serve` on a free loopback port, which its `address` and `url` name."""
    command = [COMMAND, "serve", *map(str, arguments), "--port", "0"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            found = (re.search(r'"serving .*?: (.*?)"', x) for x in process.stderr)
            places = dict(x.split(" on ") for x in next(filter(None, found))[1].split(", "))
            process.address, process.url = places["gRPC"], places.get("HTTP")
            process.metrics = places.get("metrics")
            process.log = reader.submit(process.stderr.read).result  # A full pipe would block it.
            yield process
        finally:
            process.kill()


@contextmanager
def split_servers(
    behind=(), front=(), names=("classification", "severity", "augmentation"), **options
):
    """The gateway and the named services, each in its own process, with these arguments."""
    with ExitStack() as stack:
        processes = {name: stack.enter_context(server(name, *behind, **options)) for name in names}
        places = [f"--{name}-server={each.address}" for name, each in processes.items()]
        yield processes | {
            "gateway": stack.enter_context(server("gateway", *places, *front, **options))
        }


def kill_family(process):
    """Kill a child process and all that it started, as a power cut would."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for each in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


def eventually(check, seconds=30, pause=0.05):
    """The first true result of `check`, for what another process does in its own time."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(pause)
    return result
