"""Encodes plots and thumbnails as data URIs, so that a report is one HTML file."""

import base64
import io

from matplotlib.figure import Figure

from leafscope.imaging import read
from leafscope.imaging.encoding import jpeg
from leafscope.imaging.pixels import shrink_to
from leafscope_training.dataset.manifest import LabelledPhoto


def embedded_figure(figure: Figure) -> str:
    """Encode a plot as the data URI of a PNG."""
    figure.savefig(buffer := io.BytesIO(), format="png")
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def embedded_thumbnail(photo: LabelledPhoto) -> str:
    """Encode a photo as the data URI of a small JPEG."""
    content = jpeg(shrink_to(read(photo.path), 192))
    return "data:image/jpeg;base64," + base64.b64encode(content).decode()
