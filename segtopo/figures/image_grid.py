"""Persistence images as small pictures with labelled axes, in HTML that wraps on a phone."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from segtopo.base.arrays import Floats
from segtopo.figures import palette, words
from segtopo.figures.markup import render
from segtopo.topology.methods import Method

_SHADES = palette.ramp(palette.SEQUENTIAL, np.linspace(0, 1, 64))


class Axes(NamedTuple):
    across: tuple[str, str]
    up: tuple[str, str]


def axes_of(method: Method) -> Axes:
    if method.recipe.by_distance:
        ends = ("0", f"{method.cap:g} {method.recipe.unit}")
        return Axes(ends, ends)
    return Axes(("100%", "0%"), ("0", "100"))


def picture(image: Floats, darkest: float) -> str:
    """A data address for the image, with birth across and persistence up."""
    shades = np.round(image.T[::-1] / (darkest or 1) * (len(_SHADES) - 1)).astype(np.uint8)
    drawn, file = Image.fromarray(np.ascontiguousarray(shades)), io.BytesIO()
    drawn.putpalette(_SHADES.tobytes())
    drawn.save(file, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def image_row(
    images: Floats, owner: str, groups: Sequence[str], method: Method, darkest: float
) -> str:
    """One city's images, indexed [group, dim, birth, persistence]."""
    sets = []
    for group, pair in zip(groups, images, strict=True):
        tiles = [
            (kind, picture(image, darkest), _darkest_spot(image), not image.any())
            for kind, image in zip(words.DIMENSIONS, pair, strict=False)
        ]
        sets.append((words.group_name(group), tiles))
    return render("image_row", sets=sets, owner=owner, axes=axes_of(method))


def image_key(method: Method) -> str:
    """How to read the pictures, and the colour scale that they share."""
    return render("image_key", method=method)


def _darkest_spot(image: Floats) -> str:
    if not image.any():
        return "no features"
    across, up = (
        3 * int(index) // len(image) for index in np.unravel_index(image.argmax(), image.shape)
    )
    return f"darkest at the {('bottom', 'middle', 'top')[up]} {('left', 'centre', 'right')[across]}"
