"""Times Leafscope beside its peers and through each interface, and writes docs/speed.md.

python -m benchmarks.speed DATA [peer] [stacks] [features] [machine]

Each part prints its section of the page, and rewrites only that. With none named, all run.
"""

import os
import shutil
import sys
from pathlib import Path

import cv2

from benchmarks.speed import features, machine, report, stack_comparison, tuned_peer
from leafscope.cli import resources

_PARTS = {
    "peer": ("Against the tuned peer", tuned_peer.results),
    "stacks": ("One model on every stack", stack_comparison.results),
    "features": ("Each feature through each interface", features.results),
    "machine": ("Cores, start-up and memory", machine.results),
}


def main(data: Path, parts: list[str]) -> None:
    if not set(parts) <= set(_PARTS):
        sys.exit(f"the parts are {', '.join(_PARTS)}")
    if {"peer", "stacks"} & set(parts) and not shutil.which("h2load"):
        sys.exit("this needs h2load, which Debian has in nghttp2-client")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An install has its bytecode.
    resources.prepare()  # What is timed in this process gets the command's memory settings.
    cv2.setNumThreads(1)
    for part in parts:
        heading, results = _PARTS[part]
        report.publish(heading, results(data))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(_PARTS))
