"""Converts an error to the message that stands in for one photo's result."""

from leafscope.errors import LeafscopeError
from leafscope.v1.gateway_pb2 import Error, Refusal


def refusal(image_id: str, error: LeafscopeError) -> Refusal:
    """Convert an error to a `Refusal` for the photo `image_id`."""
    return Refusal(
        image_id=image_id, error=Error(code=error.code, message=str(error), reason=error.reason)
    )
