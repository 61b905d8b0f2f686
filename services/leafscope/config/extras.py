"""Checks that an optional part of the install, such as `leafscope[train]`, is present."""

from importlib.util import find_spec

from leafscope.errors import SetupError

_MODULES = {
    "train": ("tensorflow", "keras_hub", "sklearn", "ray", "optuna", "kubernetes"),
    "tfserving": ("tensorflow_serving",),
}


def require_extra(extra: str, what: str = "this command") -> None:
    """Raise an error that says what to install, if `what` needs an extra that is missing."""
    if not all(map(find_spec, _MODULES[extra])):
        command = f'pip install -c constraints.txt ".[{extra}]"'
        raise SetupError(f"{what} needs the {extra} extra; in a clone, run: {command}")


def require_models(what: str) -> None:
    """Raise an error that says what to install, if only the client is installed."""
    if not find_spec("leafscope.models"):
        raise SetupError(
            f"{what} needs all of Leafscope; uninstall leafscope-client, and install leafscope"
        )
