"""How long a command retries when a service is down, overloaded or too slow."""

from leafscope.errors import DeadlineError, OverloadedError, UnavailableError
from leafscope.execution.retrying import PATIENCE_SECONDS, RetryPolicy

OUTAGES = (DeadlineError, OverloadedError, UnavailableError)
"""The errors that are no fault of the photo, so that trying it again later may work."""

# Someone who sends one photo is waiting for it, and has no work to lose.
_ONE_PHOTOS_PATIENCE_SECONDS = 2.0


def retry_policy(photo_count: int) -> RetryPolicy:
    """Make the retry policy that a command's photos share. A single photo gives up sooner."""
    return RetryPolicy(PATIENCE_SECONDS if photo_count > 1 else _ONE_PHOTOS_PATIENCE_SECONDS)
