"""Fills a request message from an HTTP form and query string."""

from collections.abc import AsyncGenerator
from typing import Annotated, Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from pydantic import Field, TypeAdapter, ValidationError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from leafscope.errors import InvalidInputError
from leafscope.imaging.files import MAX_BYTES, check_size

_FORM_OVERHEAD = 1_000_000
_VALUES: dict[int, TypeAdapter[Any]] = {
    FieldDescriptor.TYPE_STRING: TypeAdapter(str),
    FieldDescriptor.TYPE_BOOL: TypeAdapter(bool),
    FieldDescriptor.TYPE_UINT32: TypeAdapter(Annotated[int, Field(ge=0, lt=2**32)]),
}
_HOW = "send the photo as the multipart file `image`, as in: curl -F image=@leaf.jpg"


class _Parser(MultiPartParser):
    spool_max_size = 8_000_000  # A phone's photo need not pass through the disk.


async def body_of(request: Request) -> AsyncGenerator[bytes, None]:
    """The body's chunks, refused as soon as it is known to be larger than any photo may be."""
    size, declared = 0, int(request.headers.get("content-length", 0))
    if declared > MAX_BYTES + _FORM_OVERHEAD:
        check_size(declared, "the request")
    async for chunk in request.stream():
        if (size := size + len(chunk)) > MAX_BYTES + _FORM_OVERHEAD:
            check_size(size, "the request")
        yield chunk


async def message_from(request: Request, kind: type[Message]) -> Message:
    """Options have the proto's field names. `image_id` defaults to the file's name."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise InvalidInputError(_HOW)
    try:
        form = await _Parser(request.headers, body_of(request), max_files=1).parse()
    except (MultiPartException, ValueError) as error:
        raise InvalidInputError(f"the form cannot be read ({error}); {_HOW}") from error
    try:
        given = {**request.query_params, **form}
        if not isinstance(upload := given.pop("image", None), UploadFile):
            raise InvalidInputError(_HOW)
        given.setdefault("image_id", upload.filename or "")
        options = {name: _value(kind, name, text) for name, text in given.items() if text != ""}
        options["image"] = {"content": await upload.read()}
        return kind(**options)
    finally:
        await form.close()


def _value(kind: type[Message], name: str, text: object) -> object:
    fields = kind.DESCRIPTOR.fields_by_name
    if name not in fields:
        raise InvalidInputError(f"there is no option {name[:50]!r}; there are {', '.join(fields)}")
    try:
        return _VALUES[fields[name].type].validate_python(text)
    except ValidationError as error:
        raise InvalidInputError(f"{name}: {error.errors()[0]['msg']}") from error
