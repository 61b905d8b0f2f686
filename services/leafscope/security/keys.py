"""Checks a call's API key against a file of keys, which may change while the server runs."""

import base64
import binascii
import hashlib
from collections.abc import Mapping
from pathlib import Path

from leafscope.errors import SetupError, UnauthenticatedError
from leafscope.security.rotation import Reloading

KEY_HEADERS = ("authorization", "x-api-key")


class ApiKeys:
    """The keys in a file, one on each line. With no file, every call passes."""

    def __init__(self, file: Path | None) -> None:
        self._digests = Reloading(lambda: _read(file)) if file else None
        if self._digests and not self._digests.get():
            raise SetupError(f"{file} has no API key, so no call could pass; give one on each line")

    def check(self, headers: Mapping[str, str]) -> None:
        """Raise `UnauthenticatedError` unless the headers carry one of the keys."""
        # Digests are compared, so that timing tells nothing of a key.
        if self._digests and _digest(_key_in(headers)) not in self._digests.get():
            raise UnauthenticatedError(
                "the API key is missing or wrong; send `authorization: Bearer KEY`, or set "
                "LEAFSCOPE_API_KEY for the command or the Python client"
            )


def _key_in(headers: Mapping[str, str]) -> str:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    if scheme.lower() == "basic":  # A browser asks for this by itself; the key is the password.
        try:
            return base64.b64decode(value).decode().partition(":")[2]
        except binascii.Error, ValueError:
            return ""
    return headers.get("x-api-key", "")


def _read(file: Path) -> set[bytes]:
    try:
        lines = map(str.strip, file.read_text(encoding="utf-8-sig").splitlines())
    except FileNotFoundError as error:
        raise SetupError(
            f"there is no key file {file}; a Secret must name its entry `{file.name}`"
        ) from error
    except (OSError, UnicodeError) as error:
        raise SetupError(f"{file} cannot be read as text; give API keys, one a line") from error
    return {_digest(line) for line in lines if line and not line.startswith("#")}


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
