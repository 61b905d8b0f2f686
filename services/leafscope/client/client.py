"""One interface to Leafscope, in this process or on a server."""

import os
from pathlib import Path
from typing import Any, Self, TypeAlias

from leafscope.client.remote_api import RemoteApi
from leafscope.errors import SetupError
from leafscope.gateway.api import LocalApi
from leafscope.imaging.files import check_size, printable, read_bytes
from leafscope.rpc.connection import DEFAULT_TIMEOUT
from leafscope.settings import Backends
from leafscope.v1.classification_pb2 import (
    ClassifyRequest,
    ClassifyResponse,
    DescribeModelRequest,
    DescribeModelResponse,
    ExplainRequest,
    ExplainResponse,
)
from leafscope.v1.gateway_pb2 import DiagnoseRequest, DiagnoseResponse
from leafscope.v1.image_pb2 import Image
from leafscope.v1.severity_pb2 import MeasureRequest, MeasureResponse

_Path: TypeAlias = str | os.PathLike[str]
Photo: TypeAlias = _Path | bytes
"""A photo file's path, or its content."""


class Client:
    """Calls `server` (`host:port`), or with none runs the models here. Threads may share it.

    `classifier`, `segmenter` and `rules` replace the shipped bundles and rules in this process.
    The protos describe each option and result; a failure is a `LeafscopeError`.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        classifier: _Path | None = None,
        segmenter: _Path | None = None,
        rules: _Path | None = None,
    ) -> None:
        backends = Backends(_path(classifier), _path(segmenter), _path(rules))
        if server and backends != Backends():
            raise SetupError(
                "a server uses its own bundles and rules; give them to `leafscope serve`"
            )
        self._api = RemoteApi(server, timeout) if server else LocalApi(backends)

    def diagnose(
        self,
        photo: Photo,
        *,
        crop: str = "",
        fast: bool = False,
        max_predictions: int = 0,
        include_overlay: bool = False,
        include_mask: bool = False,
    ) -> DiagnoseResponse:
        """Name the crop and disease, and measure and grade the lesions."""
        request = DiagnoseRequest(
            **_image_fields(photo),
            crop=crop,
            fast=fast,
            max_predictions=max_predictions,
            include_overlay=include_overlay,
            include_mask=include_mask,
        )
        return self._api.diagnose(request)

    def classify(
        self, photo: Photo, *, crop: str = "", fast: bool = False, max_predictions: int = 0
    ) -> ClassifyResponse:
        """Only name the crop and disease."""
        request = ClassifyRequest(
            **_image_fields(photo), crop=crop, fast=fast, max_predictions=max_predictions
        )
        return self._api.classify(request)

    def measure(
        self,
        photo: Photo,
        *,
        label: str = "",
        method: str = "",
        include_overlay: bool = False,
        include_mask: bool = False,
    ) -> MeasureResponse:
        """Only measure and grade the lesions."""
        request = MeasureRequest(
            **_image_fields(photo),
            label=label,
            method=method,
            include_overlay=include_overlay,
            include_mask=include_mask,
        )
        return self._api.measure(request)

    def explain(self, photo: Photo, *, crop: str = "") -> ExplainResponse:
        """Map the parts of the photo that the best label rests on."""
        return self._api.explain(ExplainRequest(**_image_fields(photo), crop=crop))

    def describe_model(self) -> DescribeModelResponse:
        """The classifier in use, with its labels."""
        return self._api.describe_model(DescribeModelRequest())

    def close(self) -> None:
        """Release the connection, if there is one."""
        if isinstance(self._api, RemoteApi):
            self._api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _path(path: _Path | None) -> Path | None:
    return Path(path) if path else None


def _image_fields(photo: Photo) -> dict[str, Any]:
    if isinstance(photo, bytes):
        check_size(len(photo), "the photo")
        return {"image": Image(content=photo)}
    name = printable(photo)
    return {"image": Image(content=read_bytes(Path(photo), name)), "image_id": name}
