"""Fills a request message from the protos' JSON."""

from google.protobuf import json_format
from google.protobuf.message import Message

from leafscope.errors import InvalidInputError
from leafscope.server.web.forms import HOW_TO_SEND

# A body of tiny values takes thirty times its size once parsed. Ten photos need under 300.
_MOST_VALUES = 10_000
_LONGEST_CAUSE = 200


def parse_json[Request: Message](kind: type[Request], content: bytes) -> Request:
    """Read a request with its photo in base64. Names may be the proto's, or in lower camel case."""
    if sum(map(content.count, (b",", b"[", b"{"))) > _MOST_VALUES:
        raise InvalidInputError("the JSON has too many values; give the photo in base64")
    try:
        message = json_format.Parse(content, kind())
    except (json_format.ParseError, ValueError) as error:
        cause = " ".join(str(error)[:_LONGEST_CAUSE].split())
        raise InvalidInputError(f"the JSON is no {kind.DESCRIPTOR.name}: {cause}") from error
    if not message.ListFields():
        raise InvalidInputError(HOW_TO_SEND)
    return message
