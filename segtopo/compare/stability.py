"""How firm a clustering is: refit it on random subsets of its items, and compare."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from segtopo.base.arrays import Floats, Ints, ratio
from segtopo.base.progress import Progress, tracked
from segtopo.compare.agreement import adjusted_rand_index, matching

REFITS = 100
KEPT_SHARE = 0.8
FIRM_FROM = 0.8  # of its refits must leave a city in place


class Refits(NamedTuple):
    mean_ari: float
    firmness: Floats  # the share of its refits in which each item stayed in its cluster


def refit(
    labels: Ints,
    fit: Callable[[Ints], Ints],
    refits: int = REFITS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Refits:
    """`fit` clusters the items at the positions it is given."""
    random, size = np.random.default_rng(seed), len(labels)
    drawn, stayed, scores = np.zeros(size), np.zeros(size), []
    for _ in tracked(range(refits), progress):
        kept = np.sort(random.choice(size, max(round(KEPT_SHARE * size), 1), replace=False))
        again = fit(kept)
        scores.append(adjusted_rand_index(labels[kept], again))
        drawn[kept] += 1
        stayed[kept] += matching(labels[kept], again)[again] == labels[kept]
    return Refits(float(np.mean(scores)), ratio(stayed, drawn, where_zero=np.nan))
