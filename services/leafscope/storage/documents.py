"""Loads and validates YAML and JSON files, such as bundle manifests, recipes and rules."""

import io
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from leafscope.errors import SetupError

_PLAINER = {
    "extra_forbidden": "there is no such key; check its spelling",
    "invalid_key": "a number stands alone here; write decimals with a point",
}
_MOST_BYTES = 100_000_000
_DEEPEST_NESTING = 50
_MOST_REPEATED_CHARACTERS = 1_000_000


class StrictModel(BaseModel):
    """The base of all file schemas: an immutable pydantic model that rejects unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a YAML or JSON file, naming each wrong value by its place in the file."""
        try:
            return cls.model_validate(_read_yaml(path))
        except OSError as error:
            raise SetupError(f"{path} cannot be read: {error.strerror}") from error
        except yaml.YAMLError as error:
            raise SetupError(f"{path} is not valid YAML: {error}") from error
        except ValidationError as error:
            faults = "".join(
                f"\n  {_place(fault['loc'][: -1 if fault['type'] == 'invalid_key' else None])}: "
                + _PLAINER.get(fault["type"], fault["msg"].removeprefix("Value error, "))
                for fault in error.errors()
            )
            raise SetupError(f"{path} has mistakes:{faults}") from error


def _place(path: tuple[int | str, ...]) -> str:
    """Describe where a value is in a file, as in `rules #2, name`. Items count from one."""
    steps = (f" #{step + 1}" if isinstance(step, int) else f", {step}" for step in path)
    return "".join(steps).lstrip(", ") or "the file"


def _read_yaml(path: Path) -> object:
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise SetupError(f"{path} is over the limit of {_MOST_BYTES // 10**6} MB")
    stream = io.BytesIO(content)  # It is read twice, which a pipe could not be.
    stream.name = path.name
    _check_shape(yaml.parse(stream, _Loader))
    stream.seek(0)
    try:
        return yaml.load(stream, _Loader)
    except (ValueError, LookupError, AttributeError) as error:  # As from `!!int abc`.
        raise yaml.YAMLError(f"a value is not of the type that it claims ({error})") from error


def _check_shape(events: Iterable[yaml.Event]) -> None:
    """Refuse nesting that would overflow the stack, and aliases that would expand without end.

    Ten lines of aliases, each repeating the one before, can stand for a billion values.
    """
    written = repeated = 0.0
    anchor_sizes: dict[str | None, float] = {}
    unclosed: list[tuple[str | None, float]] = []
    for event in events:
        if isinstance(event, yaml.ScalarEvent):
            anchor_sizes[event.anchor] = len(event.value) + 1
            written += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            repeated += anchor_sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            anchor_sizes[event.anchor] = math.inf  # Until it closes, an alias to it is a loop.
            unclosed.append((event.anchor, written + repeated))
            written += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = unclosed.pop()
            anchor_sizes[anchor] = written + repeated - size_before
        if len(unclosed) > _DEEPEST_NESTING:
            raise yaml.YAMLError(f"it nests more than {_DEEPEST_NESTING} levels deep")
        if repeated > _MOST_REPEATED_CHARACTERS:
            raise yaml.YAMLError("its aliases repeat too much; write the values out")


class _Loader(yaml.CSafeLoader):
    """Reads values as people mean them, and refuses a repeated key, which PyYAML would drop."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        seen = set()
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.YAMLError(f"a key on line {line} is a list or a mapping, not a name")
            if key.value in seen:
                raise yaml.YAMLError(f"{key.value!r} is given a second time on line {line}")
            seen.add(key.value)
        super().flatten_mapping(node)

    def construct_integer(self, node: Any) -> int | str:
        """Read an integer as decimal. PyYAML would take 010 for eight, and 1:30 for ninety."""
        if ":" in node.value:
            return str(node.value)
        return int(node.value) if node.value.isdecimal() else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_integer)
# No document holds a date, so a name such as 2027-02-30 is text.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
# JSON and people write 1e-5, which PyYAML's older dialect would take for text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), list("-+0123456789")
)
