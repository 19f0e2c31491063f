"""Gaps that a city encloses (a park, a lake, another town) go to the nearest units."""

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import Delaunay

from segtopo.base.arrays import Floats, Ints, Shapes, spread
from segtopo.data.outlines import Outlines
from segtopo.topology.borders import Borders

# A gap's shore is sampled at least this often to find which units meet in its middle.
_SAMPLES = 96


def across_gaps(borders: Borders) -> tuple[Ints, Ints]:
    """The pairs of units that meet once gaps are shared out, and the units on the outer edge."""
    exposed = np.flatnonzero(borders.exposed)
    tail, head, unit = borders.tail[exposed], borders.head[exposed], borders.unit[exposed]
    faces = _faces(borders.points, tail, head)
    shores = Outlines.of(faces)

    # A face lies on the right of its outline. It is a gap if the unit's own segment runs the
    # other way, which puts the unit on the left.
    used = np.flatnonzero(np.bincount(tail))
    number = used[pd.Index(_complex(borders.points[used])).get_indexer(_complex(shores.points))]
    base = len(borders.points)
    reverse = number[shores.start + 1] * base + number[shores.start]
    keys = tail * base + head
    by_key = np.argsort(keys)
    segment = by_key[np.searchsorted(keys, reverse, sorter=by_key).clip(max=len(keys) - 1)]
    on_gap = keys[segment] == reverse

    pairs: list[Ints] = [np.empty((0, 2), dtype=np.int64)]
    for face in np.unique(shores.unit[on_gap]):
        low, high = np.searchsorted(shores.unit, [face, face + 1])
        start, owner = shores.start[low:high], unit[segment[low:high]]
        pairs.append(_along_shore(start, owner))
        if len(pairs[-1]) > 3 or shapely.get_num_interior_rings(faces[face]):
            pairs.append(_over_water(faces[face], shores.points, start, owner))
    outer = np.ones(len(exposed), dtype=bool)
    outer[segment[on_gap]] = False
    return np.concatenate(pairs), np.unique(unit[outer])


def _complex(points: Floats) -> np.ndarray:
    return points[:, 0] + 1j * points[:, 1]


def _faces(points: Floats, tail: Ints, head: Ints) -> Shapes:
    """The regions that exposed segments enclose: pieces of the city, and gaps."""
    opens_line = (tail != np.roll(head, 1)) | (np.bincount(tail)[tail] > 1)
    opens_line[0] = True
    first = np.flatnonzero(opens_line)
    line = np.cumsum(opens_line) - 1
    lines = shapely.linestrings(
        points[np.insert(head, first, tail[first])], indices=np.insert(line, first, line[first])
    )
    return np.asarray(shapely.normalize(shapely.get_parts(shapely.polygonize(lines))))


def _along_shore(start: Ints, owner: Ints) -> Ints:
    """Units that follow each other round a gap."""
    rings = np.split(owner, np.flatnonzero(np.diff(start) > 1) + 1)
    following = np.concatenate([np.roll(ring, -1) for ring in rings])
    return np.column_stack([owner, following])[owner != following]


def _over_water(gap: shapely.Polygon, points: Floats, start: Ints, owner: Ints) -> Ints:
    """Units whose shares of a gap meet: neighbours in the Delaunay triangulation of its shore."""
    along = points[start + 1] - points[start]
    length = np.hypot(*along.T)
    samples = np.ceil(length / length.sum() * _SAMPLES).astype(np.int64)
    segment, nth = spread(samples)
    sites = points[start][segment] + along[segment] * ((nth + 0.5) / samples[segment])[:, None]
    # Qhull's joggle, which is the same on every run, copes with a sliver's nearly collinear sites.
    triangles = Delaunay(sites - sites[0], qhull_options="QJ").simplices
    edges = np.column_stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()])
    owners = owner[segment][edges]
    between_units = owners[:, 0] != owners[:, 1]
    middles = sites[edges[between_units]].mean(axis=1)
    return np.asarray(owners[between_units][shapely.contains_xy(gap, middles)])
