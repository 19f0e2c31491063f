"""Persistence images as small pictures with labelled axes, in HTML that wraps on a phone."""

import base64
import io
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from PIL import Image

from segtopo.arrays import Floats
from segtopo.figures import palette, words
from segtopo.settings import Method

_SHADES = palette.ramp(palette.SEQUENTIAL, np.linspace(0, 1, 64))


class Axes(NamedTuple):
    across: tuple[str, str]
    up: tuple[str, str]
    meaning: str


def axes_of(method: Method) -> Axes:
    if method.filtration == "level-set":
        end = "20 px" if method.preset == "paper" else "5 km"
        pixel = " A pixel (px) is 1/250 of the city's length." if method.preset == "paper" else ""
        return Axes(
            ("0", end),
            ("0", end),
            "<b>Across:</b> how far the group's majority areas must grow before the feature "
            "appears. <b>Up:</b> how much farther they grow before it is gone. High on the left "
            f"means a remote enclave, or a wide hole that is already enclosed.{pixel}",
        )
    holes = method.filtration == "cubical"
    return Axes(
        ("100%", "0%"),
        ("0", "100"),
        "<b>Across:</b> the group's share at an enclave's peak"
        + (", or in the ring around a hole" if holes else "")
        + ". <b>Up:</b> how many points the share falls before the enclave joins a higher one"
        + (", or inside the hole" if holes else "")
        + ". Top left means a place of nearly all one group, set apart by places with almost none.",
    )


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
    axes, sets = axes_of(method), []
    for group, pair in zip(groups, images, strict=True):
        name, tiles = escape(words.group_name(group)), []
        for kind, image in zip(words.DIMENSIONS, pair, strict=False):
            what = f"{escape(owner)}, {name}, {kind}: {_darkest_spot(image)}"
            tiles.append(
                f'<div class="tile"><span class="kind">{kind}</span>'
                f'<span class="up"><i>{axes.up[1]}</i><i>{axes.up[0]}</i></span>'
                f'<span class="plot"><img src="{picture(image, darkest)}" alt="{what}">'
                f"{'' if image.any() else '<em>none</em>'}</span>"
                f'<span class="across"><i>{axes.across[0]}</i><i>{axes.across[1]}</i></span></div>'
            )
        sets.append(f'<div class="image-set"><b>{name}</b><div>{"".join(tiles)}</div></div>')
    return f'<div class="image-sets">{"".join(sets)}</div>'


def image_key(method: Method) -> str:
    """How to read the pictures, and the colour scale that they share."""
    gradient = f"linear-gradient(90deg,{','.join(palette.SEQUENTIAL)})"
    return (
        f'<p class="key">{words.features(method)} Each one makes a spot in these pictures '
        f'(persistence images).</p><p class="key">{axes_of(method).meaning} All pictures share '
        f'one scale: nothing <span class="strip" style="background:{gradient}"></span> more, or '
        "stronger, features.</p>"
    )


def _darkest_spot(image: Floats) -> str:
    if not image.any():
        return "no features"
    across, up = (
        3 * int(index) // len(image) for index in np.unravel_index(image.argmax(), image.shape)
    )
    return f"darkest at the {('bottom', 'middle', 'top')[up]} {('left', 'centre', 'right')[across]}"
