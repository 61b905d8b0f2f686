"""Lists the options, models and rules of a run, so that `--resume` can tell if any changed."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from leafscope.models.bundle import MANIFEST, SHIPPED
from leafscope.severity.rules import Rules

_OPTIONS = {
    "include_lesions": "--lesions-csv",
    "include_overlay": "--overlay",
    "include_mask": "--masks",
}


def run_settings(
    command: str,
    request: Mapping[str, object],
    bundles: Mapping[str, Path | None],
    rules: Rules,
    server: str | None,
) -> dict[str, str]:
    """Describe everything that a run's results depend on.

    The keys are worded for error messages. Models and rules are represented by checksums.

    `bundles` has the user's folder for each shipped model that the command uses, or None. A
    server's address is left out, since the same server may come back at another.
    """
    settings = {
        **{_option(name): repr(value) for name, value in request.items()},
        "the command": command,
        "Leafscope's version": version("leafscope"),
        "--server": str(bool(server)),
        "the rules": _digest("".join(rule.model_dump_json() for rule in rules.own).encode()),
    }
    for name, folder in () if server else bundles.items():
        # A manifest has the checksum of every file. Loading reports a bundle that lacks one.
        with suppress(OSError):
            manifest = (folder or SHIPPED[name]) / MANIFEST
            settings[f"the {name}"] = _digest(manifest.read_bytes())
    return settings


def _option(argument: str) -> str:
    return _OPTIONS.get(argument, f"--{argument.replace('_', '-')}")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
