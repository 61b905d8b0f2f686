"""One interface to Leafscope, in this process or on a server."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self, TypeAlias

from leafscope.augmentation import limits
from leafscope.client.arguments import (
    Region,
    measuring_fields,
    prediction_count,
    prepared_request,
    several_photos,
)
from leafscope.client.photos import PhotoInput, image_fields
from leafscope.client.remote_api import RemoteApi
from leafscope.config.settings import Backends
from leafscope.errors import SetupError
from leafscope.gateway.api import LocalApi, check_photo_count
from leafscope.rpc.connection import DEFAULT_TIMEOUT
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse, Style
from leafscope.v1.classification_pb2 import (
    ClassifyRequest,
    ClassifyResponse,
    DescribeModelRequest,
    DescribeModelResponse,
    ExplainRequest,
    ExplainResponse,
)
from leafscope.v1.gateway_pb2 import (
    DiagnosePlantRequest,
    DiagnosePlantResponse,
    DiagnoseRequest,
    DiagnoseResponse,
    Refusal,
)
from leafscope.v1.severity_pb2 import MeasureRequest, MeasureResponse

_Path: TypeAlias = str | os.PathLike[str]


class Client:
    """Calls `server` (`host:port`), or with none runs the models here. Threads may share it.

    `finder`, `classifier`, `segmenter`, `generator` and `rules` replace the shipped ones here.
    `tls` is True for a public certificate, or a folder with ca.crt and, for mutual TLS, tls.crt
    and tls.key. It defaults to LEAFSCOPE_SERVER_TLS, and `api_key` to LEAFSCOPE_API_KEY.
    The protos describe each option and result; a failure is a `LeafscopeError`.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        api_key: str | None = None,
        tls: _Path | bool | None = None,
        finder: _Path | None = None,
        classifier: _Path | None = None,
        segmenter: _Path | None = None,
        rules: _Path | None = None,
        generator: _Path | None = None,
        style_network: str = Backends.style_network,
    ) -> None:
        backends = Backends(
            finder=_path(finder),
            classifier=_path(classifier),
            segmenter=_path(segmenter),
            rules=_path(rules),
            generator=_path(generator),
            style_network=style_network,
        )
        if server and backends != Backends():
            raise SetupError(
                "a server uses its own bundles and rules; give them to `leafscope serve`"
            )
        self._api = RemoteApi(server, timeout, api_key, tls) if server else LocalApi(backends)

    def diagnose(
        self,
        photo: PhotoInput,
        *,
        crop: str = "",
        fast: bool = False,
        max_predictions: int = 0,
        region: Region | None = None,
        dpi: float | None = None,
        reference_cm2: float | None = None,
        include_overlay: bool = False,
        include_mask: bool = False,
        include_lesions: bool = False,
    ) -> DiagnoseResponse:
        """Find each leaf, name its crop and disease, and measure and grade its lesions."""
        request = DiagnoseRequest(
            **image_fields(photo),
            crop=crop,
            fast=fast,
            max_predictions=prediction_count(max_predictions),
            **measuring_fields(
                region, dpi, reference_cm2, include_overlay, include_mask, include_lesions
            ),
        )
        return self._api.diagnose(request)

    def diagnose_many(
        self,
        photos: Iterable[PhotoInput],
        *,
        crop: str = "",
        fast: bool = False,
        max_predictions: int = 0,
        region: Region | None = None,
        dpi: float | None = None,
        reference_cm2: float | None = None,
        include_overlay: bool = False,
        include_mask: bool = False,
        include_lesions: bool = False,
    ) -> Iterator[DiagnoseResponse | Refusal]:
        """Diagnose on every core, or over one stream, in order. A bad photo stops nothing."""
        photos = several_photos(photos)
        options = DiagnoseRequest(
            crop=crop,
            fast=fast,
            max_predictions=prediction_count(max_predictions),
            **measuring_fields(
                region, dpi, reference_cm2, include_overlay, include_mask, include_lesions
            ),
        )
        unread: deque[Refusal | None] = deque()
        failures: list[Exception] = []

        def requests() -> Iterator[DiagnoseRequest]:
            try:
                for photo in photos:
                    request, cause = prepared_request(photo, options)
                    unread.append(cause)
                    yield request
            except Exception as error:  # gRPC reads these on a thread that would swallow it.
                failures.append(error)

        for answer in self._api.diagnose_many(requests()):
            yield unread.popleft() or (
                answer.refusal if answer.HasField("refusal") else answer.diagnosis
            )
        if failures:
            raise failures[0]

    def diagnose_plant(
        self,
        photos: Sequence[PhotoInput],
        *,
        crop: str = "",
        fast: bool = False,
        max_predictions: int = 0,
        region: Region | None = None,
        dpi: float | None = None,
        reference_cm2: float | None = None,
        include_overlay: bool = False,
        include_mask: bool = False,
        include_lesions: bool = False,
    ) -> DiagnosePlantResponse:
        """Give one answer from up to ten photos of one plant, with each photo's own beside it."""
        options = DiagnoseRequest(
            crop=crop,
            fast=fast,
            max_predictions=prediction_count(max_predictions),
            **measuring_fields(
                region, dpi, reference_cm2, include_overlay, include_mask, include_lesions
            ),
        )
        photos = list(several_photos(photos))
        check_photo_count(len(photos))
        prepared = [prepared_request(photo, options) for photo in photos]
        if all(unread for _, unread in prepared):
            image_fields(photos[0])  # Raises the reason that it cannot be read.
        response = self._api.diagnose_plant(DiagnosePlantRequest(photos=[r for r, _ in prepared]))
        for answer, (_, unread) in zip(response.photos, prepared, strict=True):
            if unread:
                answer.refusal.CopyFrom(unread)
        return response

    def classify(
        self,
        photo: PhotoInput,
        *,
        crop: str = "",
        fast: bool = False,
        max_predictions: int = 0,
        region: Region | None = None,
    ) -> ClassifyResponse:
        """Only name the crop and disease."""
        request = ClassifyRequest(
            **image_fields(photo),
            crop=crop,
            fast=fast,
            max_predictions=prediction_count(max_predictions),
            region=measuring_fields(region)["region"],
        )
        return self._api.classify(request)

    def measure(
        self,
        photo: PhotoInput,
        *,
        label: str = "",
        method: str = "",
        region: Region | None = None,
        dpi: float | None = None,
        reference_cm2: float | None = None,
        include_overlay: bool = False,
        include_mask: bool = False,
        include_lesions: bool = False,
    ) -> MeasureResponse:
        """Only find each leaf, and measure and grade its lesions."""
        request = MeasureRequest(
            **image_fields(photo),
            label=label,
            method=method,
            **measuring_fields(
                region, dpi, reference_cm2, include_overlay, include_mask, include_lesions
            ),
        )
        return self._api.measure(request)

    def explain(self, photo: PhotoInput, *, crop: str = "", method: str = "") -> ExplainResponse:
        """Map the parts of the photo that the classifier looks at.

        `method` is `attention`, the default where the model has it, or the slower `occlusion`.
        """
        return self._api.explain(ExplainRequest(**image_fields(photo), crop=crop, method=method))

    def augment(
        self,
        photo: PhotoInput | None = None,
        *,
        method: str = "basic",
        count: int = 1,
        seed: int = 0,
        label: str = "",
        styles: Sequence[PhotoInput] = (),
        steps: int = 0,
        size: int = 0,
    ) -> Iterator[AugmentResponse]:
        """Make new photos from this one or, with `dcgan`, from a label alone."""
        limits.check(method, count=count, seed=seed, steps=steps, size=size, styles=len(styles))
        request = AugmentRequest(
            **({} if photo is None else image_fields(photo)),
            method=method,
            count=count,
            seed=seed,
            label=label,
            styles=[Style(**image_fields(each)) for each in styles[:count]],
            steps=steps,
            size_pixels=size,
        )
        return self._api.augment(request)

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
