"""A grid's merge tree depends on few of its cells. This finds them, so that only they are swept.

Cells are in the sweep's order: by level, then by number. If the earlier cells round a cell form one
arc that holds a neighbour, they are already connected, and the cell starts and ends nothing. Any
other cell is kept, joined to the first cell of each basin that its earlier neighbours drain to.

The grid is framed by a margin of one cell. `sign` is 1 to sweep upward, and -1 downward.
"""

import numpy as np

from segtopo.base.arrays import Bools, Ints
from segtopo.base.compiled import compiled

# Round a cell, as (down, right). The first four have lower numbers than the cell.
RING = ((0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1))


@compiled
def critical_cells(levels: Ints, sign: int, limit: int, neighbour_bits: int) -> Bools:
    """Among the cells whose signed level is under `limit`. Bit i is set if RING[i] is a neighbour."""
    critical = np.zeros(levels.shape, dtype=np.bool_)
    # Narrow types and no branches let the compiler take many cells at once.
    way, top, bits = np.int16(sign), np.int16(limit), np.int16(neighbour_bits)
    for row in range(1, len(levels) - 1):
        above, here, below, found = levels[row - 1], levels[row], levels[row + 1], critical[row, 1:]
        for left in range(len(here) - 2):
            own = np.int16(way * here[left + 1])
            earlier = np.int16(
                (np.int16(way * here[left]) <= own)
                | (np.int16(way * above[left]) <= own) << 1
                | (np.int16(way * above[left + 1]) <= own) << 2
                | (np.int16(way * above[left + 2]) <= own) << 3
                | (np.int16(way * here[left + 2]) < own) << 4
                | (np.int16(way * below[left + 2]) < own) << 5
                | (np.int16(way * below[left + 1]) < own) << 6
                | (np.int16(way * below[left]) < own) << 7
            )
            arc_starts = np.int16(earlier & ~((earlier << 1) | (earlier >> 7)))
            several_arcs = np.int16(arc_starts & (arc_starts - 1)) != 0
            found[left] = (own < top) & (several_arcs | (np.int16(earlier & bits) == 0))
    return critical


@compiled
def links_to_basins(
    levels: Ints, sign: int, steps: Ints, cells: Ints, frame: int, basin: Ints
) -> Ints:
    """Rows of a cell and the first cell of a basin beside it. The margin, at level `frame`, is cell 0.

    `levels` is flat, and `basin` is zeros of its size, in which paths already walked are noted.
    """
    links, found = np.empty((len(cells) * len(steps), 2), dtype=np.int64), 0
    for cell in cells:
        for step in steps:
            start = cell + step
            if _precedes(levels, sign, start, cell):
                end = start
                while not basin[end]:
                    lower = 0 if levels[end] == frame else _downhill(levels, sign, steps, end)
                    basin[end] = lower + 1
                    end = lower
                while basin[end] - 1 != end:
                    end = basin[end] - 1
                while start != end:
                    basin[start], start = end + 1, basin[start] - 1
                links[found, 0], links[found, 1] = cell, end
                found += 1
    return links[:found]


@compiled
def _precedes(levels: Ints, sign: int, first: int, second: int) -> bool:
    apart = sign * (levels[first] - levels[second])
    return apart < 0 or (apart == 0 and first < second)


@compiled
def _downhill(levels: Ints, sign: int, steps: Ints, cell: int) -> int:
    """The lowest neighbour that precedes the cell, or else the cell itself."""
    best = cell
    for step in steps:
        other = cell + step
        if _precedes(levels, sign, other, cell) and (
            best == cell or sign * (levels[other] - levels[best]) < 0
        ):
            best = other
    return best
