"""Where units meet: along shared borders, and across parks, rivers and rail yards."""

from dataclasses import dataclass

import numpy as np
import shapely

from segtopo.base.arrays import Bools, Floats, Ints, Shapes, ratio, spread
from segtopo.base.compiled import compiled
from segtopo.data.city import City
from segtopo.data.outlines import ground_lengths, unflattened
from segtopo.topology.borders import Borders, borders

# Units face each other over this many metres of units that are set aside, or this many of ground
# that the data does not cover, which at any greater width is likelier a town than a river.
WIDEST_SET_ASIDE, WIDEST_UNCOVERED = 2000.0, 750.0
_SHORE_METRES = 150.0  # A shore looks out from pieces no longer than this.
_FACING = 0.5  # the cosine of the widest angle between two shores that face each other


@dataclass(frozen=True, eq=False)
class Sides:
    """Segment `i` runs between `points[ends[i]]`, on the edge of `unit[i]`, which faces `other[i]`.

    A shared border is there once. A gap is there from each of its shores.
    """

    origin: tuple[float, float]
    points: Floats
    ends: Ints
    unit: Ints
    other: Ints
    over_gap: Bools
    metres: Floats
    people_per_metre: Floats  # of each unit's outline


def sides(units: City, set_aside: Shapes) -> Sides:
    if not len(units):
        none, nothing = np.empty(0, dtype=np.int64), np.empty(0)
        return Sides(
            (0, 0), np.empty((0, 2)), none.reshape(0, 2), none, none, none > 0, nothing, nothing
        )
    found = borders(units)
    points, (shared, behind) = found.points, found.shared()
    metres = ground_lengths(points[found.tail], points[found.head], found.origin)
    points, shore_ends, shore, shore_metres = _shores(found, metres)
    facing, across = _across(points[shore_ends], found, shore, set_aside)
    ends = np.column_stack([found.tail[shared], found.head[shared]])
    return Sides(
        found.origin,
        points,
        np.concatenate([ends, shore_ends[facing]]),
        np.concatenate([found.unit[shared], shore[facing]]),
        np.concatenate([behind, across]),
        np.arange(len(shared) + len(facing)) >= len(shared),
        np.concatenate([metres[shared], shore_metres[facing]]),
        ratio(units.total, np.bincount(found.unit, metres, len(units))),
    )


def _shores(found: Borders, metres: Floats) -> tuple[Floats, Ints, Ints, Floats]:
    """Exposed segments in short pieces: all the points, then each piece's ends, unit and metres."""
    exposed = np.flatnonzero(found.exposed)
    pieces = (metres[exposed] // _SHORE_METRES).astype(np.int64) + 1
    cut, nth = spread(pieces)
    segment, pieces = exposed[cut], pieces[cut]
    tail, head = found.tail[segment], found.head[segment]
    start = found.points[tail]
    added = start + (found.points[head] - start) * (nth / pieces)[:, None]
    own = len(found.points) + np.arange(len(segment))
    ends = np.column_stack([np.where(nth, own, tail), np.where(nth + 1 < pieces, own + 1, head)])
    return (
        np.concatenate([found.points, added]),
        ends,
        found.unit[segment],
        metres[segment] / pieces,
    )


def _across(shores: Floats, found: Borders, unit: Ints, set_aside: Shapes) -> tuple[Ints, Ints]:
    """The pieces of shore that face another unit, and those units."""
    farthest = WIDEST_SET_ASIDE if len(set_aside) else WIDEST_UNCOVERED
    opposite, width = _look_out(shores, farthest, _SHORE_METRES * 1.1, _FACING)
    facing = np.flatnonzero((opposite >= 0) & (unit[opposite] != unit))
    near = width[facing] <= WIDEST_UNCOVERED
    if not near.all():
        wide = facing[~near]
        halfway = (shores[wide].mean(axis=1) + shores[opposite[wide]].mean(axis=1)) / 2
        middles = shapely.points(unflattened(halfway, found.origin))
        near[np.flatnonzero(~near)[shapely.STRtree(middles).query(set_aside, "contains")[1]]] = True
    return facing[near], unit[opposite[facing[near]]]


@compiled
def _look_out(
    shores: Floats, farthest: float, longest: float, facing: float
) -> tuple[Ints, Floats]:
    """The first piece that lies square to the left of each one's middle, if it faces back, or -1.

    Pieces are sorted into rows, and by x within them, so that each look tries only those near it.
    """
    x, y = (shores[:, 0, 0] + shores[:, 1, 0]) / 2, (shores[:, 0, 1] + shores[:, 1, 1]) / 2
    dx, dy = shores[:, 1, 0] - shores[:, 0, 0], shores[:, 1, 1] - shores[:, 0, 1]
    lengths, row_height, row_width = np.sqrt(dx**2 + dy**2), farthest / 2, 1e8
    keys = np.floor(y / row_height) * row_width + x
    order = np.argsort(keys)
    keys = keys[order]
    opposite, widths = np.full(len(x), -1), np.full(len(x), farthest)
    for piece in range(len(x)):
        east, north = -dy[piece] / lengths[piece], dx[piece] / lengths[piece]
        west_end = x[piece] + min(0.0, east * farthest) - longest / 2
        east_end = x[piece] + max(0.0, east * farthest) + longest / 2
        low = np.floor((y[piece] + min(0.0, north * farthest) - longest / 2) / row_height)
        high = np.floor((y[piece] + max(0.0, north * farthest) + longest / 2) / row_height)
        for row in range(int(low), int(high) + 1):
            at = np.searchsorted(keys, row * row_width + west_end)
            while at < len(keys) and keys[at] <= row * row_width + east_end:
                other = order[at]
                at += 1
                slant = east * dy[other] - north * dx[other]
                to_x, to_y = x[other] - x[piece], y[other] - y[piece]
                if slant > 0 and abs(to_x * north - to_y * east) <= slant / 2:
                    width = (to_x * dy[other] - to_y * dx[other]) / slant
                    if 0 < width < widths[piece]:
                        widths[piece] = width
                        opposite[piece] = other if slant >= facing * lengths[other] else -1
    return opposite, widths
