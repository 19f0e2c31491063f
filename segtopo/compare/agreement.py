"""How far two clusterings of the same items agree. Labels count from 0.

SciPy and scikit-learn are imported late: they are slow to load, and the first screen needs neither.
"""

import numpy as np

from segtopo.base.arrays import Ints


def overlap(first: Ints, second: Ints, sizes: tuple[int, int] | None = None) -> Ints:
    """How many items each cluster of the first shares with each cluster of the second."""
    table = np.zeros(sizes or (first.max() + 1, second.max() + 1), dtype=np.int64)
    np.add.at(table, (first, second), 1)
    return table


def adjusted_rand_index(first: Ints, second: Ints) -> float:
    """1 for the same grouping, about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(first, second))


def matching(reference: Ints, labels: Ints, sizes: tuple[int, int] | None = None) -> Ints:
    """For each cluster of `labels`, the reference cluster it best stands for, or a new number."""
    from scipy.optimize import linear_sum_assignment

    table = overlap(reference, labels, sizes).T
    own, theirs = linear_sum_assignment(table, maximize=True)
    renamed = np.full(len(table), -1)
    renamed[own] = theirs
    renamed[renamed < 0] = table.shape[1] + np.arange(len(table) - len(own))
    return renamed
