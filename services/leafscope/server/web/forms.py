"""Fills a request message from a query string, and a form or a photo sent as the whole body."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from pydantic import Field, TypeAdapter, ValidationError
from starlette.datastructures import MultiDict, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from leafscope.errors import InvalidInputError
from leafscope.server.web.bodies import media_type, whole
from leafscope.v1.gateway_pb2 import DiagnosePlantRequest, DiagnoseRequest
from leafscope.v1.leaf_pb2 import Box, Scale

_VALUES: dict[int, TypeAdapter[Any]] = {
    FieldDescriptor.TYPE_STRING: TypeAdapter(str),
    FieldDescriptor.TYPE_BOOL: TypeAdapter(bool),
    FieldDescriptor.TYPE_UINT32: TypeAdapter(Annotated[int, Field(ge=0, lt=2**32)]),
    FieldDescriptor.TYPE_DOUBLE: TypeAdapter(Annotated[float, Field(gt=0, allow_inf_nan=False)]),
}
HOW_TO_SEND = (
    "send the photo as the multipart file `image`, as in: curl -F image=@leaf.jpg; or as the whole "
    "body; or in the request's JSON, as base64 in image.content"
)
# Well over what DiagnosePlant takes, so that a few too many get its own clear error.
_MOST_FILES = 50


class _Parser(MultiPartParser):
    spool_max_size = 8_000_000  # A phone's photo need not pass through the disk.


def form_fields(kind: type[Message]) -> dict[str, Any]:
    """Map the names of a request's form fields to their protobuf descriptors.

    A form is flat, so `scale` is replaced by its own fields. The form for several photos has the
    options of one, which apply to them all.
    """
    several = kind is DiagnosePlantRequest
    fields = dict((DiagnoseRequest if several else kind).DESCRIPTOR.fields_by_name)
    if several:
        del fields["image_id"]
    if fields.pop("scale", None):
        fields |= Scale.DESCRIPTOR.fields_by_name
    return fields


@dataclass(frozen=True)
class Form:
    """A request's photos, as (file name, content), and its other fields."""

    photos: list[tuple[str | None, bytes]]
    fields: MultiDict

    def take(self, name: str) -> list[str]:
        """Remove a field that is no option of a request message, and give its values."""
        return [str(value) for value in self.fields.poplist(name)]

    def take_one(self, name: str) -> str:
        """Remove a field in the same way, and return its last value, or "" if it is absent."""
        return ["", *self.take(name)][-1]

    def message[Kind: Message](self, kind: type[Kind]) -> Kind:
        """Move the photos into a request. `image_id` defaults to the file's name."""
        if self.photos[1:] and kind is not DiagnosePlantRequest:
            raise InvalidInputError(
                "this call takes one photo; send several photos of one plant to /v1/diagnose-plant"
            )
        photos = [
            {"image": {"content": content}, "image_id": name} | _options(kind, fields)
            for (name, content), fields in zip(self.photos, self._fields_by_photo(), strict=True)
        ]
        self.photos.clear()  # The message holds its own copy, and a scan may be 100 MB.
        return kind(**{"photos": photos} if kind is DiagnosePlantRequest else photos[0])

    def _fields_by_photo(self) -> list[dict[str, object]]:
        regions = self.fields.getlist("region")
        if len(regions) < 2:
            return [dict(self.fields)] * len(self.photos)
        if len(regions) != len(self.photos):
            raise InvalidInputError("give `region` once for all the photos, or once for each")
        return [{**self.fields, "region": region} for region in regions]


async def read_form(request: Request, body: AsyncGenerator[bytes]) -> Form:
    """Read a multipart form with at least one photo. Its fields overrule the query string's.

    Any other body is one photo, whatever its content type.
    """
    if media_type(request) != "multipart/form-data":
        if not (content := await whole(body)):
            raise InvalidInputError(HOW_TO_SEND)
        return Form([(None, content)], MultiDict(request.query_params))
    try:
        form = await _Parser(request.headers, body, max_files=_MOST_FILES).parse()
    except (MultiPartException, ValueError) as error:
        raise InvalidInputError(f"the form cannot be read ({error}); {HOW_TO_SEND}") from error
    try:
        files = [each for each in form.getlist("image") if isinstance(each, UploadFile)]
        if not files or len(files) < len(form.getlist("image")):
            raise InvalidInputError(HOW_TO_SEND)
        fields = MultiDict(request.query_params)
        fields.update(form)
        return Form([(file.filename, await file.read()) for file in files], fields)
    finally:
        await form.close()


def _options(kind: type[Message], given: Mapping[str, object]) -> dict[str, Any]:
    fields, options = form_fields(kind), {}
    for name, text in given.items():
        if name == "image" or text == "":
            continue
        if name not in fields:
            known = ", ".join(fields)
            raise InvalidInputError(f"there is no option {name[:50]!r}; there are {known}")
        options[name] = _region(text) if name == "region" else _value(fields[name], text)
    scale = {name: options.pop(name) for name in Scale.DESCRIPTOR.fields_by_name if name in options}
    if len(scale) > 1:
        raise InvalidInputError("give dpi or reference_cm2, not both")
    return options | {"scale": scale} if scale else options


def _region(text: object) -> dict[str, object]:
    fields, edges = Box.DESCRIPTOR.fields, str(text).split(",")
    try:
        return {field.name: _value(field, edge) for field, edge in zip(fields, edges, strict=True)}
    except (ValueError, InvalidInputError) as error:
        raise InvalidInputError(
            "region: give LEFT,TOP,RIGHT,BOTTOM in whole pixels, such as 0,0,800,600"
        ) from error


def _value(field: Any, text: object) -> object:
    try:
        return _VALUES[field.type].validate_python(text)
    except ValidationError as error:
        raise InvalidInputError(f"{field.name}: {error.errors()[0]['msg']}") from error
