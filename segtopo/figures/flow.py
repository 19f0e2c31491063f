"""The flow chart of a history: a band for each area, with a block for each of its parts in each year."""

from typing import Any

import numpy as np

from segtopo.base.arrays import Ints
from segtopo.places.history import History

# In pixels.
_TALLEST, _THINNEST, _GAP, _ALL_GAPS = 130, 1.5, 3, 24


def band(history: History, area: int) -> dict[str, Any]:
    """`parts` are rows of year, top and height. `ribbons` are rows of year, then top and height at each end.

    Heights are people, on one scale for all areas. A ribbon is the zones that two parts share.
    """
    total, own = history.zones.total, history.area == area
    scale = _TALLEST / history.people.max()
    parts, tops = [], {}
    for year, zones in enumerate(own):
        numbers, heights = _heights(history.part[year, zones], total[year, zones], scale)
        gap = min(_GAP, _ALL_GAPS / max(len(numbers), 1))
        top = 0.0
        for number, height in zip(numbers.tolist(), heights, strict=True):
            parts.append([year, top, height])
            tops[number], top = top, top + height + gap
    ribbons, leaving, reaching = [], dict(tops), dict(tops)
    for year, stays in enumerate(own[:-1] & own[1:]):
        links, link = np.unique(history.part[year : year + 2, stays], axis=1, return_inverse=True)
        ends = np.array(
            [
                np.bincount(link.ravel(), total[end, stays], links.shape[1])
                for end in (year, year + 1)
            ]
        )
        for (start, end), (before, after) in sorted(
            zip(links.T.tolist(), (scale * ends.T).tolist(), strict=True),
            key=lambda each: (tops[each[0][0]], tops[each[0][1]]),
        ):
            ribbons.append([year, leaving[start], before, reaching[end], after])
            leaving[start] += before
            reaching[end] += after
    return {
        "height": round(max(top + height for _, top, height in parts), 1),
        "parts": np.round(parts, 1).tolist(),
        "ribbons": np.round(ribbons, 1).tolist(),
    }


def _heights(part: Ints, people: Ints, scale: float) -> tuple[Ints, list[float]]:
    """The parts, largest first, and how tall each is."""
    numbers, inverse = np.unique(part, return_inverse=True)
    held = np.bincount(inverse, people)
    order = np.argsort(-held, kind="stable")
    return numbers[order], np.maximum(scale * held[order], _THINNEST).tolist()
