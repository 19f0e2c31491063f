"""The cubical filtration: places enter at 100 minus the group's whole percent share.

A share is constant over a unit, so the sweep runs on a few hundred regions, not on pixels.
Regions that have entered connect at corners, and the rest connect only along borders.
"""

from dataclasses import dataclass

import numpy as np

from segtopo.base.arrays import Floats, Ints, ratio
from segtopo.data.city import City
from segtopo.topology.borders import borders
from segtopo.topology.filtration import Filtration
from segtopo.topology.gaps import across_gaps
from segtopo.topology.methods import Method
from segtopo.topology.pieces import bridged, pieces
from segtopo.topology.raster import paper_raster
from segtopo.topology.records import NOWHERE
from segtopo.topology.sweep import Neighbours

_HEIGHTS = np.arange(101.0)


@dataclass(frozen=True, eq=False)
class CubicalSpace:
    units: Ints  # each region's unit, or NOWHERE
    homes: Ints  # the region at which each unit's people are counted, or NOWHERE
    outside: int
    adjacency: Neighbours
    complement_adjacency: Neighbours

    def shuffled_total_persistence(self, count: Ints, total: Ints, orders: Ints) -> Floats:
        rows = self._levels(_entries(count, total)[orders])
        return self.filtration(count, total).total_persistences(rows)

    def _levels(self, entries: Ints) -> Ints:
        levels = np.where(self.units == NOWHERE, np.int32(len(_HEIGHTS)), entries[..., self.units])
        levels[..., self.outside] += 1
        return levels

    def filtration(self, count: Ints, total: Ints) -> Filtration:
        levels = self._levels(_entries(count, total))
        people = np.zeros(len(levels), dtype=np.int64)
        housed = self.homes != NOWHERE
        people[self.homes[housed]] = total[housed]
        return Filtration(
            levels=levels,
            heights=_HEIGHTS,
            cap=100.0,
            units=self.units,
            people=people,
            sequence=np.argsort(-ratio(count, total)[self.units], kind="stable"),
            adjacency=self.adjacency,
            complement_adjacency=self.complement_adjacency,
        )


def _entries(count: Ints, total: Ints) -> Ints:
    return (100 - 100 * count // np.maximum(total, 1)).astype(np.int32)


def on_units(city: City, method: Method) -> CubicalSpace:
    """Each unit is one region, gaps are shared out and separate pieces are bridged."""
    found = borders(city)
    over_gaps, outer = across_gaps(found)
    outside = len(city)
    to_outside = np.column_stack([outer, np.full(len(outer), outside)])
    touching = bridged(np.concatenate([found.touching(), over_gaps]), found)
    bordering = np.concatenate([found.sharing_a_border(), over_gaps, to_outside])
    return CubicalSpace(
        units=np.append(np.arange(outside), NOWHERE).astype(np.int32),
        homes=np.arange(outside),
        outside=outside,
        adjacency=Neighbours.from_pairs(touching, outside + 1),
        complement_adjacency=Neighbours.from_pairs(bordering, outside + 1),
    )


def on_pixels(city: City, method: Method) -> CubicalSpace:
    """Each connected patch of one unit's pixels is a region."""
    labels = paper_raster(city).labels
    width = labels.shape[1] + 2
    pixels = np.pad(labels, 1, constant_values=NOWHERE).ravel()
    opens_run = np.concatenate([[True], pixels[1:] != pixels[:-1]])
    run = np.cumsum(opens_run, dtype=np.int32) - 1
    run_starts = np.flatnonzero(opens_run)
    run_unit = pixels[run_starts]

    # Two rows meet in a new way only at a column where one of them opens a run.
    above = np.flatnonzero(opens_run[:-width] | opens_run[width:])
    below, before = above + width, np.maximum(above - 1, 0)
    stacked = np.column_stack([run[above], run[below]])
    side_by_side = np.column_stack([run[run_starts[1:] - 1], run[run_starts[1:]]])
    diagonal = run[np.column_stack([before, below])]
    other_diagonal = run[np.column_stack([above, below - 1])]

    region = pieces(stacked[run_unit[stacked[:, 0]] == run_unit[stacked[:, 1]]], len(run_starts))
    count = int(region.max()) + 1
    units = np.empty(count, dtype=np.int32)
    units[region] = run_unit
    by_size = np.argsort(
        np.bincount(region, np.diff(run_starts, append=len(pixels))), kind="stable"
    )
    homes = np.full(len(city) + 1, NOWHERE)
    homes[units[by_size]] = by_size
    bordering = region[np.concatenate([stacked, side_by_side])]
    touching = np.concatenate([bordering, region[diagonal], region[other_diagonal]])
    return CubicalSpace(
        units=units,
        homes=homes[:-1],
        outside=int(region[0]),
        adjacency=Neighbours.from_pairs(touching, count),
        complement_adjacency=Neighbours.from_pairs(bordering, count),
    )
