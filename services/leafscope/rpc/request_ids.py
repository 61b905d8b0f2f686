"""The header by which a call is followed through every service's log."""

import re

REQUEST_ID = "x-request-id"
_USABLE = re.compile(r"[\w.:-]{1,64}", re.ASCII)


def is_usable_id(text: str) -> bool:
    """Whether a caller's id is short and plain enough for a header and a log."""
    return bool(_USABLE.fullmatch(text))
