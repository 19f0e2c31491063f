"""A filtration: cells, the level at which each enters, and the bars that result."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from segtopo.arrays import Floats, Ints
from segtopo.topology.records import BAR, NOWHERE, Bars
from segtopo.topology.sweep import Neighbours, component, merge_pairs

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
    joins: Neighbours  # how cells that have entered connect
    escapes: Neighbours | None = None  # how the other cells connect; None where H1 is not taken
    shortest: float = 0.0  # bars this long or shorter are dropped

    def bars(self) -> Bars:
        """H0 then H1, longest first."""
        never = len(self.heights)
        births, deaths = merge_pairs(
            self.levels, never, self.people_for(0), self.units, *self.joins
        )
        dims = np.zeros(len(births), dtype=np.int8)
        if self.escapes is not None:
            backwards = np.int32(never + 1) - self.levels
            depths, rims = merge_pairs(
                backwards, never + 2, self.people_for(1), self.units, *self.escapes
            )
            closed = (rims != NOWHERE) & (self.levels[rims] < never)
            births = np.concatenate([births, rims[closed]])
            deaths = np.concatenate([deaths, depths[closed]])
            dims = np.concatenate([dims, np.ones(closed.sum(), dtype=np.int8)])
        essential = (deaths == NOWHERE) | (self.levels[deaths] >= never)
        birth = self.heights[self.levels[births]]
        death = np.where(essential, self.cap, self.heights.take(self.levels[deaths], mode="clip"))
        kept = np.flatnonzero(death - birth > self.shortest + _ROUNDING)
        kept = kept[np.lexsort((births[kept], birth[kept], (birth - death)[kept], dims[kept]))]
        bars = np.empty(len(kept), dtype=BAR)
        bars["dim"], bars["birth"], bars["death"] = dims[kept], birth[kept], death[kept]
        bars["essential"] = essential[kept]
        bars["birth_cell"], bars["death_cell"] = births[kept], deaths[kept]
        bars["birth_unit"] = self.units_at(births[kept])
        bars["death_unit"] = NOWHERE
        finite = ~essential[kept]
        bars["death_unit"][finite] = self.units_at(deaths[kept][finite])
        return bars

    def core_cells(self, bar: np.void) -> Ints:
        """The bar's component, or its hole, halfway from birth to death."""
        halfway = (bar["birth"] + bar["death"]) / 2 + _ROUNDING / 2
        return self._cells(bar, int(np.searchsorted(self.heights, halfway, side="right")))

    def reach_cells(self, bar: np.void) -> Ints:
        """The bar's component, or its hole, just before death."""
        return self._cells(bar, int(np.searchsorted(self.heights, bar["death"], side="left")))

    def _cells(self, bar: np.void, entered: int) -> Ints:
        if bar["dim"] == 0:
            return component(self.levels, 0, entered, int(bar["birth_cell"]), *self.joins)
        assert self.escapes is not None
        above_all = len(self.heights) + 2
        return component(self.levels, entered, above_all, int(bar["death_cell"]), *self.escapes)

    def people_for(self, dim: int) -> Ints:
        """The people who decide a tie between two features of this dimension."""
        return self.people

    def units_at(self, cells: Ints) -> Ints:
        return self.units[cells]

    def units_in(self, cells: Ints, dim: int) -> Ints:
        """The units that make up a component or a hole, ascending."""
        units = np.unique(self.units[cells])
        return units[units != NOWHERE]


class Space(Protocol):
    """A city's geometry, prepared once, on which any counts can be filtered."""

    def filtration(self, count: Ints, total: Ints) -> Filtration: ...
