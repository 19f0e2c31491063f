"""Three numbers for the shape of one group in one city, none of which depends on the group's size.

With the group's counts a and everyone else's b: α = a / Σa, β = b / Σb, a unit's weight is
w = (α + β) / 2, and q = α / (α + β) is its share were the group half of the city.
"""

from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from segtopo.base.arrays import Floats, Ints, ratio, spread
from segtopo.base.cache import disk_cached
from segtopo.topology.methods import METHOD_VERSION

if TYPE_CHECKING:
    from segtopo.data.city import City
    from segtopo.topology.prepared import PreparedCity

TRAITS = ("strength", "pieces", "centring")

_LEVELS = 0.505 + np.arange(50) / 100
# Raise this with any change that moves a trait: it retires cached values.
_VERSION = 1


def city_traits(prepared: "PreparedCity") -> Floats:
    """A row of TRAITS for each of the city's groups. What a group has no value for is NaN."""
    city = prepared.city

    def compute() -> bytes:
        if not len(prepared.kept):
            return np.full((len(city.groups), len(TRAITS)), np.nan).tobytes()
        neighbours = cast(Any, prepared.space).adjacency.pairs()
        nearness = nearness_to_centre(prepared.units)
        rows = [traits_of(*prepared.counts(group), neighbours, nearness) for group in city.groups]
        return np.array(rows).tobytes()

    key = ("traits", _VERSION, METHOD_VERSION, city.fingerprint, *prepared.method)
    return np.frombuffer(disk_cached(key, compute)).reshape(-1, len(TRAITS))


def nearness_to_centre(city: "City") -> Floats:
    return 1 - pd.Series(city.distances_from_centre()).rank(pct=True).to_numpy()


def traits_of(
    count: Ints, total: Ints, neighbours: Ints, nearness: Floats
) -> tuple[float, float, float]:
    rest = total - count
    if not count.any() or not rest.any():
        return np.nan, np.nan, np.nan
    own, others = count / count.sum(), rest / rest.sum()
    weight, share = (own + others) / 2, own / (own + others)
    # Proportional to w (q − ½) above a half, and to w (½ − q) below it.
    over, under = (own - others).clip(min=0), (others - own).clip(min=0)
    centring = ratio(nearness @ over, over.sum(), np.nan) - ratio(
        nearness @ under, under.sum(), np.nan
    )
    return 50 * np.abs(own - others).sum(), _pieces(weight, share, neighbours), float(centring)


def _pieces(weight: Floats, share: Floats, neighbours: Ints) -> float:
    """The effective number of components of {q > t}, by their masses Σ w (q − t), over all levels t."""
    # Imported late: an atlas that is only read needs no SciPy.
    from segtopo.topology.pieces import pieces

    # One graph holds every level: a unit has a vertex for each level that it lies above.
    above = np.searchsorted(_LEVELS, share)
    if not above.any():
        return np.nan
    unit, level = spread(above)
    pair, pair_level = spread(above[neighbours].min(axis=1))
    first_vertex = np.cumsum(above) - above
    piece = pieces(first_vertex[neighbours[pair]] + pair_level[:, None], len(unit))
    mass = weight[unit] * (share[unit] - _LEVELS[level])
    part_of_level = np.bincount(piece, mass)[piece] / np.bincount(level, mass)[level]
    return float(np.exp(-(mass @ np.log(part_of_level)) / mass.sum()))
