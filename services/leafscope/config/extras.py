"""The optional installs."""

from importlib.util import find_spec

from leafscope.errors import SetupError

_MODULES = {
    "train": ("tensorflow", "keras_hub", "sklearn", "ray", "optuna", "kubernetes"),
    "tfserving": ("tensorflow_serving",),
}


def require_extra(extra: str, what: str = "this command") -> None:
    """Say which extra to install, if it is missing."""
    if not all(map(find_spec, _MODULES[extra])):
        command = f'pip install -c constraints.txt ".[{extra}]"'
        raise SetupError(f"{what} needs the {extra} extra; in a clone, run: {command}")
