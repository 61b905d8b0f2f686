"""Builds the requests for several photos at once: a stream, or the photos of one plant.

A photo that cannot be read is sent empty, so that it keeps its place among the answers.
"""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from leafscope.client.options import DiagnoseKeywords
from leafscope.client.photos import PhotoInput, image_fields, name_of
from leafscope.client.requests import fields_for
from leafscope.domain.limits import check_photo_count
from leafscope.errors import InvalidInputError, error_for
from leafscope.messages.refusals import refusal
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyResponse,
    DiagnosePlantRequest,
    DiagnosePlantResponse,
    DiagnoseRequest,
    DiagnoseResponse,
    Refusal,
)

type Photos = Iterable[PhotoInput | tuple[str, PhotoInput]]
"""Each is a photo, or a pair of an `image_id` and a photo."""


class PhotoStream:
    """Makes the requests of one `diagnose_many`, and matches each answer to its photo."""

    def __init__(self, photos: Photos, options: DiagnoseKeywords) -> None:
        self._photos, self._options = _several(photos), fields_for(options, DiagnoseKeywords)
        self._unread = deque[Refusal | None]()
        self._failure: Exception | None = None

    def requests(self) -> Iterator[DiagnoseRequest]:
        """Read each photo when its request is wanted."""
        try:
            for photo in self._photos:
                request, unread = _prepared(photo, self._options)
                self._unread.append(unread)
                yield request
        except Exception as error:  # gRPC reads these on a thread that would swallow it.
            self._failure = error

    def result_of(self, answer: DiagnoseManyResponse) -> DiagnoseResponse | Refusal:
        """Unwrap the next answer, or return the refusal if its photo could not be read."""
        sent = answer.refusal if answer.HasField("refusal") else answer.diagnosis
        return self._unread.popleft() or sent

    def finish(self) -> None:
        """After the last answer, raise any error that came from the caller's own iterable."""
        if self._failure:
            raise self._failure


class PlantPhotos:
    """Reads the photos of one `diagnose_plant`, and makes its request."""

    def __init__(self, photos: Photos, options: DiagnoseKeywords) -> None:
        fields, photos = fields_for(options, DiagnoseKeywords), list(_several(photos))
        check_photo_count(len(photos))
        requests, self._unread = zip(*(_prepared(each, fields) for each in photos), strict=True)
        if all(self._unread):
            first = self._unread[0].error
            raise error_for(first.code, first.message, first.reason)
        self.request = DiagnosePlantRequest(photos=requests)

    def result_of(self, response: DiagnosePlantResponse) -> DiagnosePlantResponse:
        """The response, with the true cause for each photo that could not be read."""
        for answer, unread in zip(response.photos, self._unread, strict=True):
            if unread:
                answer.refusal.CopyFrom(unread)
        return response


def _several(photos: Photos) -> Photos:
    if isinstance(photos, str | bytes | os.PathLike):
        raise InvalidInputError("give a list of photos, or call `diagnose` for one")
    return photos


def _prepared(
    given: PhotoInput | tuple[str, PhotoInput], options: dict[str, Any]
) -> tuple[DiagnoseRequest, Refusal | None]:
    image_id, photo = given if isinstance(given, tuple) else ("", given)
    try:
        return DiagnoseRequest(**options, **image_fields(photo, image_id)), None
    except InvalidInputError as error:
        return DiagnoseRequest(**options), refusal(image_id or name_of(photo), error)
