"""Units whose shares say little about a neighbourhood, and so take no part in a shape."""

import numpy as np

from segtopo.base.arrays import Floats, Ints
from segtopo.data.city import City
from segtopo.topology.methods import NEARLY_EMPTY, PRESETS, Method

KEPT, FEW_PEOPLE, GROUP_QUARTERS = range(3)


def fewest_people(city: City, method: Method) -> int:
    """A unit with this many people or fewer is near-empty."""
    inhabited = city.total[city.total > NEARLY_EMPTY]
    median = np.median(inhabited) if len(inhabited) else 0
    return max(NEARLY_EMPTY, int(median * method.near_empty // 100))


def reasons(city: City, method: Method) -> Ints:
    """For each unit: KEPT, or why it is set aside."""
    return reasons_for(city.total, city.group_quarters, fewest_people(city, method), method)


def reasons_for(total: Ints, group_quarters: Floats, fewest: int, method: Method) -> Ints:
    if PRESETS[method.preset].keeps_every_unit:
        return np.full(len(total), KEPT)
    in_quarters = 100 * group_quarters > method.group_quarters * total
    return np.select([total <= fewest, in_quarters], [FEW_PEOPLE, GROUP_QUARTERS], KEPT)
