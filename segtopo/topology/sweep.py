"""The merge tree: the one kernel behind every filtration, in both dimensions.

Cells enter level by level and join their neighbours. Where two components meet, the younger one
ends. That is H0. Run backwards on the complement, it is H1 of a region of the plane.

Neighbours come as `(starts, steps)`: cell `c` neighbours `c + steps[i]` for `i` from `starts[c]`
to `starts[c + 1]`. With no `starts`, every cell takes every step, which describes a grid.
"""

from typing import NamedTuple

import numpy as np

from segtopo.arrays import Ints
from segtopo.topology.compiled import compiled


class Neighbours(NamedTuple):
    starts: Ints
    steps: Ints

    @classmethod
    def from_pairs(cls, pairs: Ints, cells: int) -> "Neighbours":
        first, second = pairs.astype(np.int64).T
        keys = np.sort(np.concatenate([first * cells + second, second * cells + first]))
        cell, other = np.divmod(keys[np.diff(keys, prepend=-1) > 0], cells)
        return cls(np.searchsorted(cell, np.arange(cells + 1)), other - cell)

    @classmethod
    def on_grid(cls, width: int, directions: list[tuple[int, int]]) -> "Neighbours":
        """Each (down, right) direction and its opposite, on a grid framed by a margin of cells."""
        steps = np.array([down * width + right for down, right in directions], dtype=np.int64)
        return cls(np.empty(0, dtype=np.int64), np.concatenate([-steps, steps]))


@compiled
def merge_pairs(
    levels: Ints, level_count: int, people: Ints, units: Ints, starts: Ints, steps: Ints
) -> tuple[Ints, Ints]:
    """For each component that outlives its first level: its first cell and the cell that ends it.

    Cells at `level_count` or above never enter. A component that never ends has -1 as its end.
    Of two components born at one level, the one with more people before they meet survives, then
    the one whose first cell has the lower unit.
    """
    order, level_ends = _cells_by_level(levels, level_count)
    size = len(levels)
    parent = np.full(size, -1, dtype=np.int32)
    held = people.copy()
    gained = np.zeros(size, dtype=np.int64)
    gainers, firsts, ends = [], [], []
    for level in range(level_count):
        for position in range(level_ends[level - 1] if level else 0, level_ends[level]):
            cell = root = order[position]
            parent[cell] = cell
            low, high = (starts[cell], starts[cell + 1]) if len(starts) else (0, len(steps))
            for step in range(low, high):
                neighbour = cell + steps[step]
                if neighbour < 0 or neighbour >= size or parent[neighbour] < 0:
                    continue
                other = parent[neighbour]
                while parent[other] != other:
                    parent[other] = parent[parent[other]]
                    other = parent[other]
                if other == root:
                    continue
                if levels[other] != levels[root]:
                    elder = levels[other] < levels[root]
                else:
                    elder = (-held[other], units[other], other) < (-held[root], units[root], root)
                younger, root = (root, other) if elder else (other, root)
                parent[younger] = root
                if levels[younger] < level:
                    firsts.append(younger)
                    ends.append(cell)
                # Gains count from the next level on, so the order within a level decides no tie.
                gain = held[younger] + gained[younger]
                if gain > 0:
                    if gained[root] == 0:
                        gainers.append(root)
                    gained[root] += gain
        for gainer in gainers:
            held[gainer] += gained[gainer]
            gained[gainer] = 0
        gainers.clear()
    for survivor in range(size):
        if parent[survivor] == survivor:
            firsts.append(np.int32(survivor))
            ends.append(np.int32(-1))
    return np.array(firsts), np.array(ends)


@compiled
def _cells_by_level(levels: Ints, level_count: int) -> tuple[Ints, Ints]:
    """A counting sort: the cells that enter, in order, and where each level's cells end."""
    cursor = np.zeros(level_count + 1, dtype=np.int64)
    for level in levels:
        if level < level_count:
            cursor[level + 1] += 1
    for level in range(level_count):
        cursor[level + 1] += cursor[level]
    order = np.empty(cursor[-1], dtype=np.int32)
    for cell, level in enumerate(levels):
        if level < level_count:
            order[cursor[level]] = cell
            cursor[level] += 1
    return order, cursor


@compiled
def component(levels: Ints, low: int, high: int, seed: int, starts: Ints, steps: Ints) -> Ints:
    """The cells that `seed` can reach through levels from `low` up to, but not at, `high`."""
    seen = np.zeros(len(levels), dtype=np.bool_)
    cells = np.empty(len(levels), dtype=np.int32)
    seen[seed], cells[0] = True, seed
    done, found = 0, 1
    while done < found:
        cell = cells[done]
        done += 1
        first, last = (starts[cell], starts[cell + 1]) if len(starts) else (0, len(steps))
        for step in range(first, last):
            other = cell + steps[step]
            if 0 <= other < len(levels) and not seen[other] and low <= levels[other] < high:
                seen[other], cells[found] = True, other
                found += 1
    return cells[:found].copy()
