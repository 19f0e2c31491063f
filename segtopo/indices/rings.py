"""The ring summary: a city's largest group in each ring of equal population, from the centre out."""

from typing import TYPE_CHECKING

import numpy as np

from segtopo.base.arrays import Ints
from segtopo.data.groups import default_groups

if TYPE_CHECKING:
    from segtopo.data.city import City

RINGS = 64


def ring_groups(city: "City") -> Ints:
    """Places in `city.groups`, among the default groups. A unit that straddles rings is shared out."""

    groups = np.array([city.groups.index(group) for group in default_groups(city.groups)])
    inhabited = np.flatnonzero(city.total)
    if not len(inhabited):
        return np.full(RINGS, groups[0])
    outward = inhabited[np.argsort(city.take(inhabited).distances_from_centre(), kind="stable")]
    people = np.append(0, city.total[outward].cumsum())
    edges = np.linspace(0, people[-1], RINGS + 1)
    within = [
        np.interp(edges, people, np.append(0, city.counts[outward, group].cumsum()))
        for group in groups
    ]
    return groups[np.diff(within).round(6).argmax(axis=0)]
