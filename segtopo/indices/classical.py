"""Indices of evenness and exposure (Massey and Denton, 1988), from 0 to 100.

Each takes counts by unit along the last axis and works on any leading axes at once. An index of a
group that is absent is NaN. Units where nobody lives change nothing.
"""

import numpy as np

from segtopo.arrays import Floats, Ints, ratio


def _spread_over_units(count: Ints) -> Floats:
    return ratio(count, count.sum(axis=-1, keepdims=True), where_zero=np.nan)


def dissimilarity(first: Ints, second: Ints) -> Floats:
    """50 Σ |a_i/A − b_i/B|: the percent of one group that would have to move to match the other.

    >>> float(dissimilarity(np.array([30, 10]), np.array([10, 30])))
    50.0
    """
    return np.asarray(50 * np.abs(_spread_over_units(first) - _spread_over_units(second)).sum(-1))


def exposure(first: Ints, second: Ints, total: Ints) -> Floats:
    """100 Σ (a_i/A)(b_i/t_i): the second group's share around the first's average member.

    Isolation is a group's exposure to itself.

    >>> float(exposure(np.array([30, 10]), np.array([10, 30]), np.array([40, 40])))
    37.5
    """
    return np.asarray(100 * (_spread_over_units(first) * ratio(second, total)).sum(axis=-1))
