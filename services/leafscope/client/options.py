"""The keyword options of the clients and their calls. The protos describe a call's options."""

import os
from collections.abc import Mapping, Sequence
from typing import TypedDict

from leafscope.client.photos import PhotoInput

type FilePath = str | os.PathLike[str]
type Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the upright photo."""


class ClientKeywords(TypedDict, total=False):
    """A client's options. The first three are for a server; the rest choose local models."""

    timeout: float
    """Seconds for a call, or for each answer of a stream. 60 by default."""
    api_key: str | None
    """By default, LEAFSCOPE_API_KEY."""
    tls: FilePath | bool | None
    """True for a public certificate, or a folder with ca.crt and, for mutual TLS, tls.crt and
    tls.key. By default, LEAFSCOPE_SERVER_TLS."""
    finder: FilePath | None
    classifier: FilePath | None
    segmenter: FilePath | None
    rules: FilePath | None
    generator: FilePath | None
    style_network: str


class ClassifyKeywords(TypedDict, total=False):
    """The options of `classify`."""

    crop: str
    fast: bool
    max_predictions: int
    region: Region | None


class _Measuring(TypedDict, total=False):
    dpi: float | None
    reference_cm2: float | None
    include_overlay: bool
    include_mask: bool
    include_lesions: bool


class DiagnoseKeywords(ClassifyKeywords, _Measuring, total=False):
    """The options of `diagnose`, `diagnose_many` and `diagnose_plant`."""


class MeasureKeywords(_Measuring, total=False):
    """The options of `measure`."""

    label: str
    method: str
    region: Region | None


class ExplainKeywords(TypedDict, total=False):
    """The options of `explain`. `method` is `attention` or the slower `occlusion`."""

    crop: str
    method: str


class FeedbackKeywords(TypedDict, total=False):
    """The options of `send_feedback`."""

    result_id: str
    region: Region | None


class AugmentKeywords(TypedDict, total=False):
    """The options of `augment`. By default it makes one photo by the `basic` method."""

    method: str
    count: int
    seed: int
    label: str
    styles: Sequence[PhotoInput]
    steps: int
    size: int


def check_names(options: Mapping[str, object], kind: type) -> None:
    """Refuse a keyword that is not one of `kind`'s, as Python does for a named parameter."""
    if unknown := options.keys() - kind.__annotations__.keys():
        known = ", ".join(kind.__annotations__)
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the options are {known}")
