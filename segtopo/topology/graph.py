"""The graph filtration (Kauba and Weighill): units enter in order of falling share. H0 only."""

import numpy as np

from segtopo.arrays import Floats, Ints, ratio
from segtopo.data.city import City
from segtopo.settings import NEARLY_EMPTY, Method
from segtopo.topology.borders import borders
from segtopo.topology.filtration import Filtration
from segtopo.topology.pieces import bridged
from segtopo.topology.sweep import Neighbours


class GraphSpace:
    """Units as vertices, and `edges` as rows of two units."""

    def __init__(self, edges: Ints, size: int) -> None:
        self.edges = edges
        self._joins = Neighbours.from_pairs(edges, size)

    @classmethod
    def of(cls, city: City, method: Method) -> "GraphSpace":
        found = borders(city)
        edges = found.sharing_a_border()
        return cls(edges if method.preset == "paper" else bridged(edges, found), len(city))

    def filtration(self, count: Ints, total: Ints) -> Filtration:
        heights, levels = np.unique(1 - self._shares(count, total), return_inverse=True)
        return Filtration(
            levels=levels.astype(np.int32),
            heights=heights,
            cap=1.0,
            units=np.arange(len(total), dtype=np.int32),
            people=total,
            joins=self._joins,
        )

    def _shares(self, count: Ints, total: Ints) -> Floats:
        """A nearly empty unit takes the highest share among its inhabited neighbours."""
        inhabited = total > NEARLY_EMPTY
        own = np.where(inhabited, ratio(count, total), 0.0)
        if inhabited.all():
            return own
        borrowed = np.zeros(len(total))
        np.maximum.at(borrowed, self.edges.ravel(), own[self.edges[:, ::-1].ravel()])
        return np.where(inhabited, own, borrowed)
