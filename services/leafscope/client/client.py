"""The synchronous Python client, which runs the models in this process or calls a server."""

from collections.abc import Iterator
from typing import Self, Unpack

from leafscope.client import requests, rpcs
from leafscope.client.batches import Photos, PhotoStream, PlantPhotos
from leafscope.client.local import Local
from leafscope.client.options import (
    AugmentKeywords,
    ClassifyKeywords,
    ClientKeywords,
    DiagnoseKeywords,
    ExplainKeywords,
    FeedbackKeywords,
    MeasureKeywords,
    check_names,
)
from leafscope.client.photos import PhotoInput
from leafscope.client.remote import Remote
from leafscope.client.server import Server
from leafscope.v1.augmentation_pb2 import AugmentResponse
from leafscope.v1.classification_pb2 import (
    ClassifyResponse,
    DescribeModelRequest,
    DescribeModelResponse,
    ExplainResponse,
)
from leafscope.v1.gateway_pb2 import (
    DiagnosePlantResponse,
    DiagnoseResponse,
    Refusal,
    SendFeedbackResponse,
)
from leafscope.v1.severity_pb2 import MeasureResponse


class Client:
    """Calls `server` (`host:port`), or with none runs the models here. Threads may share it.

    `image_id` names a photo in its result, and is by default its path. `request_id` names a call in
    the server's log. `leafscope.client.options` lists the other keywords, and the protos describe
    them and the results. A failure is a `LeafscopeError`.
    """

    def __init__(self, server: str | None = None, **options: Unpack[ClientKeywords]) -> None:
        check_names(options, ClientKeywords)
        self._api = Remote(Server(server, options)) if server else Local(options)

    def diagnose(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[DiagnoseKeywords],
    ) -> DiagnoseResponse:
        """Find each leaf, name its crop and disease, and measure and grade its lesions."""
        request = requests.diagnose(photo, image_id, options)
        return self._api.call(rpcs.DIAGNOSE, request, request_id)

    def diagnose_many(
        self, photos: Photos, *, request_id: str = "", **options: Unpack[DiagnoseKeywords]
    ) -> Iterator[DiagnoseResponse | Refusal]:
        """Diagnose many photos in parallel, in order. A bad photo yields a `Refusal`."""
        stream = PhotoStream(photos, options)
        yield from map(stream.result_of, self._api.diagnose_many(stream.requests(), request_id))
        stream.finish()

    def diagnose_plant(
        self, photos: Photos, *, request_id: str = "", **options: Unpack[DiagnoseKeywords]
    ) -> DiagnosePlantResponse:
        """Give one answer from up to ten photos of one plant, with each photo's own beside it."""
        plant = PlantPhotos(photos, options)
        return plant.result_of(self._api.call(rpcs.DIAGNOSE_PLANT, plant.request, request_id))

    def classify(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[ClassifyKeywords],
    ) -> ClassifyResponse:
        """Name the crop and disease, without measuring lesions."""
        request = requests.classify(photo, image_id, options)
        return self._api.call(rpcs.CLASSIFY, request, request_id)

    def measure(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[MeasureKeywords],
    ) -> MeasureResponse:
        """Find each leaf, and measure and grade its lesions, without naming the disease."""
        request = requests.measure(photo, image_id, options)
        return self._api.call(rpcs.MEASURE, request, request_id)

    def explain(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[ExplainKeywords],
    ) -> ExplainResponse:
        """Map the parts of the photo that the classifier looks at."""
        request = requests.explain(photo, image_id, options)
        return self._api.call(rpcs.EXPLAIN, request, request_id)

    def send_feedback(
        self,
        photo: PhotoInput,
        label: str,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[FeedbackKeywords],
    ) -> SendFeedbackResponse:
        """Give the server a photo with its right label, to keep for teaching."""
        request = requests.send_feedback(photo, label, image_id, options)
        return self._api.call(rpcs.SEND_FEEDBACK, request, request_id)

    def augment(
        self,
        photo: PhotoInput | None = None,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[AugmentKeywords],
    ) -> Iterator[AugmentResponse]:
        """Make new photos from this one or, with `dcgan`, from a label alone."""
        request = requests.augment(photo, image_id, options)
        return self._api.stream(rpcs.AUGMENT, request, request_id)

    def describe_model(self, *, request_id: str = "") -> DescribeModelResponse:
        """The classifier in use, with its labels."""
        return self._api.call(rpcs.DESCRIBE, DescribeModelRequest(), request_id)

    def close(self) -> None:
        """Release the connection, if there is one."""
        self._api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
