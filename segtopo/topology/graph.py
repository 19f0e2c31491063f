"""The graph filtration (Kauba and Weighill): units enter in order of falling share. H0 only."""

import numpy as np

from segtopo.base.arrays import Bools, Floats, Ints, ratio
from segtopo.data.city import City
from segtopo.topology.borders import borders
from segtopo.topology.filtration import Filtration
from segtopo.topology.methods import NEARLY_EMPTY, Method
from segtopo.topology.pieces import bridged
from segtopo.topology.sweep import Neighbours


class GraphSpace:
    """Units as vertices, and `edges` as rows of two units."""

    def __init__(self, edges: Ints, size: int) -> None:
        self.edges = edges
        self.adjacency = Neighbours.from_pairs(edges, size)

    def filtration(self, count: Ints, total: Ints) -> Filtration:
        inhabited = total > NEARLY_EMPTY
        values = np.append(np.where(inhabited, 1 - ratio(count, total), 1.0), 1.0)
        heights, levels = np.unique(values, return_inverse=True)
        return Filtration(
            levels=self._lent(levels[None, :-1].astype(np.int32), inhabited, len(heights) - 1)[0],
            heights=heights,
            cap=1.0,
            units=np.arange(len(total), dtype=np.int32),
            people=total,
            adjacency=self.adjacency,
        )

    def shuffled_total_persistence(self, count: Ints, total: Ints, orders: Ints) -> Floats:
        filtration = self.filtration(count, total)
        rows = self._lent(
            filtration.levels[orders], total > NEARLY_EMPTY, len(filtration.heights) - 1
        )
        return filtration.total_persistences(rows)

    def _lent(self, rows: Ints, inhabited: Bools, last: int) -> Ints:
        """A nearly empty unit takes the highest share among its inhabited neighbours, or none."""
        borrower, lender = np.concatenate([self.edges, self.edges[:, ::-1]]).T
        lends = inhabited[lender] & ~inhabited[borrower]
        rows[:, ~inhabited] = last
        np.minimum.at(rows.T, borrower[lends], rows.T[lender[lends]])
        return rows


def along_borders(city: City, method: Method) -> GraphSpace:
    return GraphSpace(borders(city).sharing_a_border(), len(city))


def with_bridges(city: City, method: Method) -> GraphSpace:
    found = borders(city)
    return GraphSpace(bridged(found.sharing_a_border(), found), len(city))
