"""The OpenAPI description, made from the protos and their comments."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from leafscope.server.web.forms import form_fields
from leafscope.server.web.tables import TABLES
from leafscope.v1.comments import comments
from leafscope.v1.gateway_pb2 import DiagnosePlantRequest, Refusal
from leafscope.v1.leaf_pb2 import Scale

type _Json = dict[str, Any]
_SCALARS: dict[int, _Json] = {
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "format": "byte"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.TYPE_FLOAT: {"type": "number"},
    FieldDescriptor.TYPE_INT32: {"type": "integer"},
    # Swagger UI would otherwise send the word "string" for an option left alone.
    FieldDescriptor.TYPE_STRING: {"type": "string", "default": ""},
    FieldDescriptor.TYPE_UINT32: {"type": "integer", "minimum": 0},
}
_KEY = {"type": "http", "scheme": "bearer", "description": "The API key, if the server needs one."}
_UPLOAD = {"type": "string", "format": "binary", "description": "The photo file."}
_BODIES = "With the photo as the whole body, give the form's other fields as query parameters."
_UPLOADS = {"type": "array", "items": _UPLOAD, "description": "The photo files."}


def openapi(requests: Mapping[str, type[Message]]) -> _Json:
    """Describe each path by the RPC that takes its request message."""
    said = comments()
    paths = {path: _operation(kind, said) for path, kind in requests.items()}
    return {
        "openapi": "3.0.3",
        "info": {"title": "Leafscope", "version": version("leafscope")},
        "paths": paths | {"/v1/table": {"post": _table(said)}},
        "components": {"securitySchemes": {"key": _KEY}},
        "security": [{"key": []}, {}],  # The empty one is for a server that has no keys.
    }


def _table(said: dict[str, str]) -> _Json:
    text, rows = {"schema": {"type": "string"}}, {"type": "string", "enum": [*TABLES]}
    return {
        "operationId": "Table",
        "description": "Turns answers of /v1/diagnose into a CSV table, as the command writes it.",
        "parameters": [{"name": "rows", "in": "query", "schema": rows | {"default": "photos"}}],
        "requestBody": {
            "description": "The answers, one on each line.",
            "required": True,
            "content": {"text/plain": text},
        },
        "responses": {
            "200": {"description": "The table.", "content": {"text/csv": text}},
            "default": _response(Refusal.DESCRIPTOR, said),
        },
    }


def _response(output: Any, said: dict[str, str]) -> _Json:
    content = {"application/json": {"schema": _object(output, said)}}
    return {"description": said[output.full_name], "content": content}


def _operation(kind: type[Message], said: dict[str, str]) -> _Json:
    request: Any = kind.DESCRIPTOR
    methods = (m for service in request.file.services_by_name.values() for m in service.methods)
    method = next(each for each in methods if each.input_type is request)
    outputs = {"200": method.output_type, "default": Refusal.DESCRIPTOR}
    operation = {
        "operationId": method.name,
        "description": said[method.full_name],
        "responses": {status: _response(output, said) for status, output in outputs.items()},
    }
    if "image" not in form_fields(kind):
        return {"get": operation}
    content = {
        "multipart/form-data": {"schema": _form(kind, said)},
        "application/json": {"schema": _object(request, said)},
        "application/octet-stream": {"schema": _UPLOAD},
    }
    return {"post": operation | {"requestBody": {"description": _BODIES, "content": content}}}


def _form(kind: type[Message], said: dict[str, str]) -> _Json:
    properties = _properties(form_fields(kind).values(), said)
    properties["image"] = _UPLOADS if kind is DiagnosePlantRequest else _UPLOAD
    if region := properties.get("region"):
        how = f"{region['description']} Give LEFT,TOP,RIGHT,BOTTOM in pixels."
        properties["region"] = _SCALARS[FieldDescriptor.TYPE_STRING] | {"description": how}
    for name in properties.keys() & Scale.DESCRIPTOR.fields_by_name:
        properties[name]["example"] = ""  # Swagger UI would otherwise send 0 for both.
    return {"type": "object", "properties": properties, "required": ["image"]}


def _object(message: Any, said: dict[str, str]) -> _Json:
    return {"type": "object", "properties": _properties(message.fields, said)}


def _properties(fields: Iterable[Any], said: dict[str, str]) -> _Json:
    return {
        field.name: _schema(field, said) | {"description": said[field.full_name]}
        for field in fields
    }


def _schema(field: Any, said: dict[str, str]) -> _Json:
    inner = field.message_type
    if inner and inner.GetOptions().map_entry:
        return {"type": "object", "additionalProperties": _schema(inner.fields[1], said)}
    if field.enum_type:
        return {"type": "string", "enum": [*field.enum_type.values_by_name]}
    one = _object(inner, said) if inner else _SCALARS[field.type]
    return {"type": "array", "items": one} if field.is_repeated else one
