"""The augmentation service, which streams synthetic photos with their provenance."""

from collections.abc import Callable, Iterator
from importlib.metadata import entry_points

import numpy as np

from leafscope.augmentation import limits
from leafscope.augmentation.basic import BasicTransforms
from leafscope.augmentation.dcgan import Generator
from leafscope.augmentation.provenance import fingerprint, marked_jpeg
from leafscope.config import extras
from leafscope.errors import InvalidInputError
from leafscope.execution import calls
from leafscope.execution.parallel import LoadedOnce
from leafscope.imaging import Pixels
from leafscope.imaging.pixels import scale_to
from leafscope.messages.images import pixels_of
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse, Provenance

type Restyle = Callable[[Pixels, Pixels, int, float], Pixels]
"""From a photo, a style photo, steps and a strength to the restyled photo."""
type _Maker = Callable[[int], tuple[Pixels, Provenance]]

_DEFAULT_STEPS = 20
_STRENGTHS = (0.6, 1.0)
_LONGEST_NAME = 1000


class Augmenter:
    """Makes synthetic photos by the method that each request names.

    Style transfer needs TensorFlow, so it is loaded only when it is first asked for.
    """

    def __init__(self, generator: Generator, style_network: str) -> None:
        self._generator, self._style_network = generator, style_network

    @LoadedOnce
    def _restyle(self) -> Restyle:
        extras.require_extra("train", "style transfer")
        (entry,) = entry_points(group="leafscope.augmentation", name="style")
        return entry.load()(self._style_network)  # type: ignore[no-any-return]

    def augment(self, request: AugmentRequest) -> Iterator[AugmentResponse]:
        """Check a request, and yield its new photos one at a time."""
        method, count = limits.method_named(request.method), request.count or 1
        size, styles = request.size_pixels, len(request.styles)
        limits.check(
            method, count=count, seed=request.seed, steps=request.steps, size=size, styles=styles
        )
        make = {"basic": self._basic, "dcgan": self._dcgan, "style": self._style}[method](request)
        for index in range(count):
            with calls.step(method):
                pixels, provenance = make(index)
            provenance.MergeFrom(Provenance(method=method, seed=request.seed, index=index))
            jpeg = marked_jpeg(scale_to(pixels, size) if size else pixels, provenance)
            yield AugmentResponse(jpeg=jpeg, provenance=provenance)

    def _basic(self, request: AugmentRequest) -> _Maker:
        source = _Source(request)

        def make(index: int) -> tuple[Pixels, Provenance]:
            pixels, parameters = source.transforms.draw(source.rng(index))
            return pixels, source.provenance(parameters)

        return make

    def _dcgan(self, request: AugmentRequest) -> _Maker:
        if request.HasField("image"):
            raise InvalidInputError("dcgan draws from a label alone; send it no photo")
        label = self._generator.label_among(request.label)

        def make(index: int) -> tuple[Pixels, Provenance]:
            rng = np.random.default_rng([request.seed, index, *label.encode()])
            provenance = Provenance(source=self._generator.title, label=label)
            return self._generator.sample(label, rng), provenance

        return make

    def _style(self, request: AugmentRequest) -> _Maker:
        source, steps = _Source(request), request.steps or _DEFAULT_STEPS
        styles = [(pixels_of(each.image, each.image_id), each.image_id) for each in request.styles]
        styles = styles or [(source.pixels, "")]

        def make(index: int) -> tuple[Pixels, Provenance]:
            (style, name), rng = styles[index % len(styles)], source.rng(index)
            # A view, so that photos differ even where they share a style.
            view, strength = BasicTransforms(style).draw(rng)[0], rng.uniform(*_STRENGTHS)
            provenance = source.provenance({"steps": steps, "strength": strength})
            provenance.style = name[-_LONGEST_NAME:]
            provenance.source_fingerprints.append(fingerprint(style))
            return self._restyle(source.pixels, view, steps, strength), provenance

        return make


class _Source:
    """A request's source photo. Its pixels are part of the seed, so each gets its own draws."""

    def __init__(self, request: AugmentRequest) -> None:
        self._request, self.pixels = request, pixels_of(request.image, request.image_id)
        self._fingerprint, self.transforms = fingerprint(self.pixels), BasicTransforms(self.pixels)

    def rng(self, index: int) -> np.random.Generator:
        return np.random.default_rng([self._request.seed, index, int(self._fingerprint, 16)])

    def provenance(self, parameters: dict[str, float]) -> Provenance:
        return Provenance(
            source=self._request.image_id[-_LONGEST_NAME:],
            label=self._request.label[:_LONGEST_NAME],
            parameters={name: round(float(value), 3) for name, value in parameters.items()},
            source_fingerprints=[self._fingerprint],
        )
