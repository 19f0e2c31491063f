"""A filtration: cells, the level at which each enters, and the bars that result."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from segtopo.base.arrays import Floats, Ints
from segtopo.topology.records import BAR, NOWHERE, Bars
from segtopo.topology.sweep import Neighbours, component, merge_pairs_by_row

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class Filtration:
    """Cell `c` enters at `heights[levels[c]]`, and the last height is at most `cap`.

    Level `len(heights)` marks a cell that never enters, and the level above it the outside.
    """

    levels: Ints
    heights: Floats
    cap: float
    units: Ints  # each cell's unit, or NOWHERE
    people: Ints  # a unit's people are counted at one of its cells
    adjacency: Neighbours  # how cells that have entered connect
    complement_adjacency: Neighbours | None = (
        None  # how the other cells connect; None where H1 is not taken
    )
    shortest: float = 0.0  # bars this long or shorter are dropped

    def bars(self) -> Bars:
        """H0 then H1, longest first."""
        bars = self._unplaced(self.levels[None])
        birth, death = bars["birth"], bars["death"]
        bars = bars[np.lexsort((bars["birth_cell"], birth, birth - death, bars["dim"]))]
        finite = ~bars["essential"]
        bars["birth_unit"] = self.units_at(bars["birth_cell"])
        bars["death_unit"] = NOWHERE
        bars["death_unit"][finite] = self.units_at(bars["death_cell"][finite])
        return bars

    def total_persistences(self, rows: Ints) -> Floats:
        """The summed length of the bars, were each of `rows` the cells' levels."""
        bars = self._unplaced(np.ascontiguousarray(rows, dtype=np.int32))
        row = bars["birth_cell"] // len(self.levels)
        return np.bincount(row, bars["death"] - bars["birth"], len(rows)).astype(float)

    def _unplaced(self, rows: Ints) -> Bars:
        """The bars of each row of levels, with their cells but not yet their units."""
        never, levels = len(self.heights), rows.ravel()
        births, deaths = self._merges(rows, 0)
        enclaves = len(births)
        if self.complement_adjacency is not None:
            depths, rims = self._merges(rows, 1)
            closed = (rims != NOWHERE) & (levels[rims] < never)
            births = np.concatenate([births, rims[closed]])
            deaths = np.concatenate([deaths, depths[closed]])
        bars = np.zeros(len(births), dtype=BAR)
        bars["dim"][enclaves:] = 1
        bars["birth_cell"], bars["death_cell"] = births, deaths
        bars["essential"] = essential = (deaths == NOWHERE) | (levels[deaths] >= never)
        bars["birth"] = birth = self.heights[levels[births]]
        bars["death"] = death = np.where(
            essential, self.cap, self.heights.take(levels[deaths], mode="clip")
        )
        return bars.compress(death - birth > self.shortest + _ROUNDING)

    def core_cells(self, bar: np.void) -> Ints:
        """The bar's component, or its hole, halfway from birth to death."""
        halfway = (bar["birth"] + bar["death"]) / 2 + _ROUNDING / 2
        return self._cells(bar, int(np.searchsorted(self.heights, halfway, side="right")))

    def reach_cells(self, bar: np.void) -> Ints:
        """The bar's component, or its hole, just before death."""
        return self._cells(bar, int(np.searchsorted(self.heights, bar["death"], side="left")))

    def _cells(self, bar: np.void, entered: int) -> Ints:
        if bar["dim"] == 0:
            return component(self.levels, 0, entered, int(bar["birth_cell"]), *self.adjacency)
        assert self.complement_adjacency is not None
        above_all = len(self.heights) + 2
        return component(
            self.levels, entered, above_all, int(bar["death_cell"]), *self.complement_adjacency
        )

    def _merges(self, rows: Ints, dim: int) -> tuple[Ints, Ints]:
        neighbours = self.complement_adjacency if dim else self.adjacency
        assert neighbours is not None
        return merge_pairs_by_row(*self._swept(rows, dim), self.people, self.units, *neighbours)

    def _swept(self, levels: Ints, dim: int) -> tuple[Ints, int]:
        """The levels as the sweep for this dimension takes them, and how many of them enter."""
        never = len(self.heights)
        return (np.int32(never + 1) - levels, never + 2) if dim else (levels, never)

    def unit_heights(self, count: int) -> Floats:
        """The height at which each of `count` units enters, or the cap if it has no cell."""
        heights = np.full(count + 1, self.cap)
        heights[self.units] = self.heights.take(self.levels, mode="clip")
        return heights[:-1]

    def positions(self, cells: Ints) -> Ints:
        """Numbers for these cells that hold for any counts on the same space."""
        return cells

    def units_at(self, cells: Ints) -> Ints:
        return self.units[cells]

    def units_in(self, cells: Ints, dim: int) -> Ints:
        """The units that make up a component or a hole, ascending."""
        units = np.unique(self.units[cells])
        return units[units != NOWHERE]


class Space(Protocol):
    """A city's geometry, prepared once, on which any counts can be filtered."""

    def filtration(self, count: Ints, total: Ints) -> Filtration: ...

    def shuffled_total_persistence(self, count: Ints, total: Ints, orders: Ints) -> Floats:
        """The total persistence with the units' counts taken in each row's order."""
        ...
