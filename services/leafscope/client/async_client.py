"""The client for asyncio."""

from asyncio import to_thread
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Self, Unpack

from leafscope.client import requests, rpcs
from leafscope.client.batches import Photos, PhotoStream, PlantPhotos
from leafscope.client.local import AsyncLocal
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
from leafscope.client.remote import AsyncRemote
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


class AsyncClient:
    """The asyncio client. It has `Client`'s arguments and methods, for `await` and `async for`.

    Calls to a server use `grpc.aio`, so cancelling a task cancels its call there too. Files and
    models stay off the event loop.
    """

    def __init__(self, server: str | None = None, **options: Unpack[ClientKeywords]) -> None:
        check_names(options, ClientKeywords)
        self._api = AsyncRemote(Server(server, options)) if server else AsyncLocal(options)

    async def diagnose(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[DiagnoseKeywords],
    ) -> DiagnoseResponse:
        """Find each leaf, name its crop and disease, and measure and grade its lesions."""
        request = await to_thread(requests.diagnose, photo, image_id, options)
        return await self._api.call(rpcs.DIAGNOSE, request, request_id)

    async def diagnose_many(
        self, photos: Photos, *, request_id: str = "", **options: Unpack[DiagnoseKeywords]
    ) -> AsyncGenerator[DiagnoseResponse | Refusal]:
        """Diagnose many photos in parallel, in order. A bad photo yields a `Refusal`."""
        stream = PhotoStream(photos, options)
        async with aclosing(self._api.diagnose_many(stream.requests(), request_id)) as answers:
            async for answer in answers:
                yield stream.result_of(answer)
        stream.finish()

    async def diagnose_plant(
        self, photos: Photos, *, request_id: str = "", **options: Unpack[DiagnoseKeywords]
    ) -> DiagnosePlantResponse:
        """Give one answer from up to ten photos of one plant, with each photo's own beside it."""
        plant = await to_thread(PlantPhotos, photos, options)
        return plant.result_of(await self._api.call(rpcs.DIAGNOSE_PLANT, plant.request, request_id))

    async def classify(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[ClassifyKeywords],
    ) -> ClassifyResponse:
        """Name the crop and disease, without measuring lesions."""
        request = await to_thread(requests.classify, photo, image_id, options)
        return await self._api.call(rpcs.CLASSIFY, request, request_id)

    async def measure(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[MeasureKeywords],
    ) -> MeasureResponse:
        """Find each leaf, and measure and grade its lesions, without naming the disease."""
        request = await to_thread(requests.measure, photo, image_id, options)
        return await self._api.call(rpcs.MEASURE, request, request_id)

    async def explain(
        self,
        photo: PhotoInput,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[ExplainKeywords],
    ) -> ExplainResponse:
        """Map the parts of the photo that the classifier looks at."""
        request = await to_thread(requests.explain, photo, image_id, options)
        return await self._api.call(rpcs.EXPLAIN, request, request_id)

    async def send_feedback(
        self,
        photo: PhotoInput,
        label: str,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[FeedbackKeywords],
    ) -> SendFeedbackResponse:
        """Give the server a photo with its right label, to keep for teaching."""
        request = await to_thread(requests.send_feedback, photo, label, image_id, options)
        return await self._api.call(rpcs.SEND_FEEDBACK, request, request_id)

    async def augment(
        self,
        photo: PhotoInput | None = None,
        *,
        image_id: str = "",
        request_id: str = "",
        **options: Unpack[AugmentKeywords],
    ) -> AsyncGenerator[AugmentResponse]:
        """Make new photos from this one or, with `dcgan`, from a label alone."""
        request = await to_thread(requests.augment, photo, image_id, options)
        async with aclosing(self._api.stream(rpcs.AUGMENT, request, request_id)) as responses:
            async for response in responses:
                yield response

    async def describe_model(self, *, request_id: str = "") -> DescribeModelResponse:
        """The classifier in use, with its labels."""
        return await self._api.call(rpcs.DESCRIBE, DescribeModelRequest(), request_id)

    async def close(self) -> None:
        """Release the connection, if there is one."""
        await self._api.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
