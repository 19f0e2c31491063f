"""How far two clusterings of the same items agree. Labels count from 0."""

import numpy as np

from segtopo.arrays import Ints


def overlap(first: Ints, second: Ints, sizes: tuple[int, int] | None = None) -> Ints:
    """How many items each cluster of the first shares with each cluster of the second."""
    table = np.zeros(sizes or (first.max() + 1, second.max() + 1), dtype=np.int64)
    np.add.at(table, (first, second), 1)
    return table


def adjusted_rand_index(first: Ints, second: Ints) -> float:
    """1 for the same grouping, about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    table = overlap(first, second)
    both, in_first, in_second, pairs = (
        float((counts * (counts - 1)).sum())
        for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    if both == in_first == in_second:
        return 1.0
    expected = in_first * in_second / pairs
    return (both - expected) / ((in_first + in_second) / 2 - expected)


def matching(reference: Ints, labels: Ints, sizes: tuple[int, int] | None = None) -> Ints:
    """For each cluster of `labels`, the reference cluster it best stands for, or a new number."""
    # Imported late: it is slow to load, and the first screen does not need it.
    from scipy.optimize import linear_sum_assignment

    table = overlap(reference, labels, sizes).T
    own, theirs = linear_sum_assignment(table, maximize=True)
    renamed = np.full(len(table), -1)
    renamed[own] = theirs
    renamed[renamed < 0] = table.shape[1] + np.arange(len(table) - len(own))
    return renamed
