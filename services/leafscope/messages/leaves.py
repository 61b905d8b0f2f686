"""Converts outlines, cut-out leaves and tissue masks for the calls between the services."""

import numpy as np

from leafscope.domain.leaves import Leaf, Outline, Scene, Specimen
from leafscope.domain.tissues import Segmentation
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask
from leafscope.messages.images import array_of, raw_pixels
from leafscope.severity.rules import Rule
from leafscope.severity.service import SegmentedLeaf
from leafscope.v1 import classification_pb2, leaf_pb2, severity_pb2


def box_message(box: Box) -> leaf_pb2.Box:
    """A box as a message."""
    return leaf_pb2.Box(left=box.left, top=box.top, right=box.right, bottom=box.bottom)


def box_of(message: leaf_pb2.Box) -> Box:
    """The box in a message."""
    return Box(message.left, message.top, message.right, message.bottom)


def cut_out(leaf: Leaf) -> leaf_pb2.CutOut:
    """A leaf as a message."""
    return leaf_pb2.CutOut(pixels=raw_pixels(leaf.pixels), mask=leaf.mask.tobytes())


def leaf_of(message: leaf_pb2.CutOut) -> Leaf:
    """The leaf in a message."""
    pixels = array_of(message.pixels)
    mask = _mask_of(message.mask, pixels.shape[:2]).clip(0, 1)
    if not mask.any():
        raise InvalidInputError("the cut-out's mask marks no leaf")
    return Leaf(pixels, mask)


def specimen_message(specimen: Specimen) -> classification_pb2.Specimen:
    """A specimen as a message. A frame that is the leaf's own cut-out is not sent twice."""
    leaf = specimen.leaf
    return classification_pb2.Specimen(
        frame=None if leaf and specimen.frame is leaf.pixels else raw_pixels(specimen.frame),
        leaf=cut_out(leaf) if leaf else None,
        cluttered=specimen.cluttered,
    )


def specimen_of(message: classification_pb2.Specimen) -> Specimen:
    """The specimen in a message."""
    leaf = leaf_of(message.leaf) if message.HasField("leaf") else None
    frame = leaf.pixels if leaf and not message.HasField("frame") else array_of(message.frame)
    return Specimen(frame, leaf, message.cluttered)


def scene_message(scene: Scene) -> severity_pb2.FindLeavesResponse:
    """The finder's result as a message."""
    outlines = [
        severity_pb2.Outline(box=box_message(each.box), mask=each.mask.tobytes())
        for each in scene.outlines
    ]
    return severity_pb2.FindLeavesResponse(
        outlines=outlines,
        cluttered=scene.cluttered,
        square_areas=scene.square_areas,
        square_boxes=map(box_message, scene.square_boxes),
    )


def scene_of(message: severity_pb2.FindLeavesResponse) -> Scene:
    """The finder's result in a message."""
    boxes = [box_of(each.box) for each in message.outlines]
    outlines = tuple(
        Outline(box, _mask_of(each.mask, (box.height, box.width)))
        for box, each in zip(boxes, message.outlines, strict=True)
    )
    squares = tuple(map(box_of, message.square_boxes))
    return Scene(outlines, message.cluttered, tuple(message.square_areas), squares)


def segmented_message(segmented: SegmentedLeaf) -> severity_pb2.SegmentLeafResponse:
    """A leaf's tissues and rule as a message."""
    message = severity_pb2.SegmentLeafResponse(
        model=segmented.model, rule_json=segmented.rule.model_dump_json(by_alias=True)
    )
    if isinstance(segmentation := segmented.segmentation, str):
        message.reason = segmentation
        return message
    message.tissues = segmentation.tissues.tobytes()
    if segmentation.interval:
        message.percent_low, message.percent_high = segmentation.interval
    return message


def segmented_of(
    message: severity_pb2.SegmentLeafResponse, shape: tuple[int, ...]
) -> SegmentedLeaf:
    """A leaf's tissues and rule, from the answer for a cut-out of this shape."""
    has_interval = message.HasField("percent_low")
    segmentation = message.reason or Segmentation(
        _mask_of(message.tissues, shape),
        (message.percent_low, message.percent_high) if has_interval else None,
    )
    return SegmentedLeaf(segmentation, Rule.model_validate_json(message.rule_json), message.model)


def _mask_of(content: bytes, shape: tuple[int, ...]) -> Mask:
    if len(content) != shape[0] * shape[1]:
        raise InvalidInputError(
            f"a mask has {len(content)} bytes for {shape[1]} x {shape[0]} pixels; send one for each"
        )
    return np.frombuffer(content, np.uint8).reshape(shape)
