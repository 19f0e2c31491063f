"""A city in separate pieces is joined across the shortest gaps between them."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from segtopo.base.arrays import Ints, Shapes
from segtopo.topology.borders import Borders


def pieces(pairs: Ints, size: int) -> Ints:
    """A number for each of `size` things, shared by those that a chain of pairs connects."""
    graph = csr_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1])


def bridged(pairs: Ints, borders: Borders) -> Ints:
    """The pairs, and a minimum spanning tree of bridges between their pieces (Borůvka's method)."""
    size = len(borders.shapes)
    piece = pieces(pairs, size)
    if not piece.any():
        return pairs
    # A unit that tidying swallowed, such as a duplicate, has no segments but needs a bridge too.
    swallowed = np.flatnonzero(np.bincount(borders.unit, minlength=size) == 0)
    rim = np.union1d(borders.exposed_units, swallowed)
    shapes = borders.flat_shapes(rim)
    while piece.any():
        pairs = np.concatenate([pairs, rim[_shortest_bridges(shapes, piece[rim])]])
        piece = pieces(pairs, size)
    return pairs


def _shortest_bridges(shapes: Shapes, piece: Ints) -> Ints:
    """The shortest bridge out of each piece but the largest, which the others will find."""
    asking = piece != np.bincount(piece).argmax()
    here, there, length = [], [], []
    # Any two pieces differ in some bit of their numbers, so a few searches cover all pairs.
    for bit in range(int(piece.max()).bit_length()):
        for side in (0, 1):
            on_side = (piece >> bit) & 1 == side
            sources, targets = np.flatnonzero(on_side & asking), np.flatnonzero(~on_side)
            (source, target), distance = shapely.STRtree(shapes[targets]).query_nearest(
                shapes[sources], return_distance=True
            )
            here.append(sources[source])
            there.append(targets[target])
            length.append(distance)
    start = np.concatenate(here)
    ends = np.sort(np.column_stack([start, np.concatenate(there)]), axis=1)
    order = np.lexsort((ends[:, 1], ends[:, 0], np.concatenate(length)))
    return np.asarray(ends[order[np.unique(piece[start[order]], return_index=True)[1]]])
