"""Versioned files that users keep or edit (manifests, recipes, rules), checked on loading."""

from pathlib import Path
from typing import Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from leafscope.errors import SetupError


class Section(BaseModel):
    """Part of a document. A mistyped key is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a YAML or JSON file, naming each wrong value by its place in the file."""
        try:
            with path.open("rb") as file:
                return cls.model_validate(yaml.load(file, _Loader))
        except OSError as error:
            raise SetupError(f"{path} cannot be read: {error.strerror}") from error
        except yaml.YAMLError as error:
            raise SetupError(f"{path} is not valid YAML: {error}") from error
        except ValidationError as error:
            faults = "".join(
                f"\n  {'.'.join(map(str, fault['loc'])) or 'the file'}: "
                + fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            )
            raise SetupError(f"{path} has mistakes:{faults}") from error


class _Loader(yaml.CSafeLoader):
    """Refuses a repeated key, where PyYAML would silently keep the last."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                line = key.start_mark.line + 1
                raise yaml.YAMLError(f"{key.value!r} is given a second time on line {line}")
            seen.add(str(key.value))
        super().flatten_mapping(node)
