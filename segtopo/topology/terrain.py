"""A city made ready for one method: the units that take part, and their geometry."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from segtopo.arrays import Ints
from segtopo.data.city import City
from segtopo.settings import NEARLY_EMPTY, Method

if TYPE_CHECKING:
    from segtopo.topology.filtration import Filtration, Space


class Terrain:
    """Filtrations number units by their place in `kept`, which lists places in `city`."""

    def __init__(self, city: City, method: Method) -> None:
        self.city, self.method = city, method
        everyone = method.preset == "paper"
        self.kept: Ints = np.flatnonzero(everyone | (city.total > NEARLY_EMPTY))

    @cached_property
    def space(self) -> "Space":
        # Imported late: bars that come from the cache need neither Numba nor SciPy.
        from segtopo.topology import cubical, graph, level_set

        city = self.city.take(self.kept)
        if self.method.filtration == "level-set":
            return level_set.LevelSetSpace.of(city, self.method)
        if self.method.filtration == "cubical":
            return cubical.CubicalSpace.of(city, self.method)
        return graph.GraphSpace.of(city, self.method)

    def counts(self, group: str) -> tuple[Ints, Ints]:
        """The group's count and the total, in each unit that takes part."""
        return self.city.count(group)[self.kept], self.city.total[self.kept]

    def filtration(self, group: str) -> "Filtration":
        return self.space.filtration(*self.counts(group))
