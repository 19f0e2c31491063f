"""The area that two polygons share, summed edge by edge. No intersection is drawn."""

import numpy as np

from segtopo.base.arrays import Floats, Ints
from segtopo.base.compiled import compiled
from segtopo.data.outlines import Outlines


class Edges:
    """Each polygon's edges as rows of west, east, y at the west, slope and sign, from west to east."""

    def __init__(self, outlines: Outlines, polygons: int) -> None:
        tail, head = outlines.points[outlines.start], outlines.points[outlines.start + 1]
        slanted = tail[:, 0] != head[:, 0]
        tail, head, unit = tail[slanted], head[slanted], outlines.unit[slanted]
        run, rise = (head - tail).T
        west = np.where(run[:, None] > 0, tail, head)
        rows = np.column_stack(
            [west[:, 0], np.maximum(tail, head)[:, 0], west[:, 1], rise / run, np.sign(run)]
        )
        self.rows = rows[np.lexsort((west[:, 0], unit))]
        self.starts = np.searchsorted(unit, np.arange(polygons + 1))


def shared_areas(first: Edges, second: Edges, pairs: Ints) -> Floats:
    """For each row of `pairs`, a polygon of each. Their rings must all turn the same way, and holes the other."""
    return _shared_areas(first.rows, first.starts, second.rows, second.starts, pairs)


@compiled
def _shared_areas(
    ours: Floats, our_starts: Ints, theirs: Floats, their_starts: Ints, pairs: Ints
) -> Floats:
    """A polygon is the signed sum of the trapezoids under its edges, so two share those of each two edges.

    A sweep from the west meets only the edges that have some x in common.
    """
    areas = np.zeros(len(pairs))
    for pair in range(len(pairs)):
        one = ours[our_starts[pairs[pair, 0]] : our_starts[pairs[pair, 0] + 1]]
        other = theirs[their_starts[pairs[pair, 1]] : their_starts[pairs[pair, 1] + 1]]
        ground = one[0, 2] if len(one) else 0.0
        while len(one) and len(other):
            if other[0, 0] < one[0, 0]:
                one, other = other, one
            for edge in range(len(other)):
                if other[edge, 0] >= one[0, 1]:
                    break
                areas[pair] += one[0, 4] * other[edge, 4] * _under_both(one[0], other[edge], ground)
            one = one[1:]
    return areas


@compiled
def _under_both(one: Floats, other: Floats, ground: float) -> float:
    """The area under the lower of two edges, of which `other` starts farther east."""
    width = min(one[1], other[1]) - other[0]
    our_left, their_left = one[2] - ground + one[3] * (other[0] - one[0]), other[2] - ground
    our_right, their_right = our_left + one[3] * width, their_left + other[3] * width
    left, right = our_left - their_left, our_right - their_right
    apart = abs(left + right) if left * right >= 0 else (left**2 + right**2) / abs(left - right)
    return float(width * (our_left + our_right + their_left + their_right - apart) / 4)
