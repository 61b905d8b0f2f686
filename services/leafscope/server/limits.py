"""A server's limits on uploads and memory, which all follow from its upload limit.

With them a server stays under about twenty times its upload limit, which is how the chart sets it.
"""

from dataclasses import dataclass

from leafscope.errors import InvalidInputError

# A request also holds options and, over HTTP, a form's boundaries.
_ENVELOPE_BYTES = 100_000
# A low upload limit must not leave ordinary photos without room to queue and decode.
_LEAST_UNIT_BYTES = 50_000_000


@dataclass(frozen=True)
class Limits:
    """A server's memory budgets, derived from `upload_bytes`, the largest photo that it takes."""

    upload_bytes: int
    upload_seconds: float

    def check_upload(self, size: int) -> None:
        """Refuse a request that is over the upload limit."""
        if size > self.upload_bytes + _ENVELOPE_BYTES:
            raise InvalidInputError(
                f"the request is too large: {size / 1e6:.1f} MB, over this server's limit of "
                f"{self.upload_bytes / 1e6:.0f} MB; save the photo smaller or as a JPEG",
                reason="TOO_LARGE",
            )

    @property
    def message_bytes(self) -> int:
        """gRPC's own size limit. It is higher, so that most callers get our clearer error."""
        return 2 * self.upload_bytes

    @property
    def call_bytes(self) -> int:
        """The budget for the requests of all admitted calls."""
        return 3 * self._unit

    @property
    def stream_bytes(self) -> int:
        """The budget for the photos that all streams have read ahead."""
        return 3 * self._unit // 2

    @property
    def decoding_bytes(self) -> int:
        """The budget for decoding all the photos that are being worked on."""
        return 4 * self._unit

    @property
    def photo_decoding_bytes(self) -> int:
        """The budget for decoding one photo, which may exceed `decoding_bytes` if it runs alone."""
        return 8 * self._unit

    @property
    def growth_bytes(self) -> int:
        """How far the process may grow before it stops gRPC uploads that are under way."""
        return 4 * self._unit

    @property
    def _unit(self) -> int:
        return max(self.upload_bytes, _LEAST_UNIT_BYTES)
