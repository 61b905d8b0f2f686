"""The thresholds that turn the finder's probabilities into outlines. Its bundle stores them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FinderThresholds:
    """A finder's post-processing settings, named as in its `Manifest.thresholds`."""

    foliage: float
    """The least probability of foliage at which a picture has any leaves."""
    sure_foliage: float
    """The least at which, in the whole picture or in a zoom window, its leaves are outlined."""
    even_ground: float
    """The greatest `colour_spread` of a background that is plain whatever the network says."""
    field: float
    """The least probability of a field at which a picture is cluttered."""
    leaf: float
    """The least probability at which a pixel is on a leaf."""
    border: float
    """The least probability at which a pixel may separate two leaves."""
    field_border: float
    """The same in a field, where the network is trained on the whole edge of each leaf."""
    border_reach: float
    """How far a border is widened to either side, as a share of the leaves' width."""
    clear_border: float
    """The least mean probability at which a border separates leaves, whatever their shape."""
    neck: float
    """The longest contact at which a faint border separates leaves, in the narrower's widths."""
    slender: float
    """The least length of a blade, in its widths."""
    confidence: float
    """The least mean probability of a leaf's pixels on a plain background."""
    field_confidence: float
    """The same in a field."""
    field_margin: float
    """How far below the surest leaf's mean probability that of another in a field may lie."""
    second_look: float
    """The mean probability of a field's leaves below which the mirrored picture is run too."""
    least_area: float
    """The smallest leaf, as a share of the picture."""
    least_share: float
    """The smallest leaf on a plain background, as a share of the largest."""
    least_field_share: float
    """The same in a field, where smaller leaves are only the surroundings."""
    least_part: float
    """The smallest leaf that is split from those it touches, as a share of the largest one."""
    fills_frame: float
    """The share of the picture from which one leaf has no surroundings."""
    suspicion: float
    """The least probability of a leaf at which the finder zooms in on a place."""
    window_lengths: float
    """The side of a zoom window, in lengths of the leaf."""
    window_widths: float
    """The same in widths of the leaf, which is what limits it for a thin blade."""
    least_window: float
    """The least side of a zoom window, in pixels."""
    least_zoom: float
    """How many times smaller than an earlier window a new one must be, to be worth running."""
    square_contrast: float
    """The least distance in RGB between a reference square and the background around it."""
    square_fill: float
    """The least share that a square fills of the smallest rectangle around it."""
    square_aspect: float
    """The greatest ratio of a square's sides."""
    square_cover: float
    """The least share of a square that an outline covers if the square was cut from a leaf."""
    least_square_side: float
    """The least side of a reference square, in pixels."""
