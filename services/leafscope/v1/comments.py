"""The protos' comments. The generated stubs drop them, so they are read from a descriptor set."""

from importlib.resources import files
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet


def comments() -> dict[str, str]:
    """Map the full name of each service, method, message and field to its comment."""
    found, described = {}, (files("leafscope.v1") / "api.binpb").read_bytes()
    for file in FileDescriptorSet.FromString(described).file:
        for place in file.source_code_info.location:
            if place.leading_comments:
                node: Any = file
                names = [file.package]
                # A path alternates between a field's number and an index into that field.
                for number, index in zip(place.path[::2], place.path[1::2], strict=True):
                    node = getattr(node, node.DESCRIPTOR.fields_by_number[number].name)[index]
                    names.append(node.name)
                found[".".join(names)] = " ".join(place.leading_comments.split())
    return found
