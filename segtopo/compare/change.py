"""How far one diagram is from another: two cities, or one city in two years."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from segtopo.atlas.build import atlas_for
from segtopo.atlas.model import Atlas, check_one_method, settled
from segtopo.base.errors import SegtopoError
from segtopo.base.progress import Progress
from segtopo.compare.matching import DIAGONAL, cost_between
from segtopo.compare.similarity import group_figures
from segtopo.compare.wasserstein import as_points, combined, matched_pairs
from segtopo.topology.settings import DEFAULTS, Settings

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def match_bars(first: pd.DataFrame, second: pd.DataFrame, p: float = 1) -> pd.DataFrame:
    """The optimal matching of two tables of bars, dimension by dimension, dearest pair first.

    `first` and `second` are row numbers, or -1 for the diagonal. `attrs["distance"]` is the distance.
    """
    parts = []
    for dim in (0, 1):
        rows = [np.flatnonzero(bars["dim"] == dim) for bars in (first, second)]
        points = [
            bars[["birth", "death"]].to_numpy()[own]
            for bars, own in zip((first, second), rows, strict=True)
        ]
        pairs = matched_pairs(points[0], points[1], p)
        for side, own, ends in zip(("first", "second"), rows, points, strict=True):
            pairs[[f"{side}_birth", f"{side}_death"]] = np.vstack([ends, (np.nan, np.nan)])[
                pairs[side]
            ]
            pairs[side] = np.append(own, DIAGONAL)[pairs[side]]
        parts.append(pairs.assign(dim=dim))
    table = pd.concat(parts).sort_values("cost", ascending=False, kind="stable", ignore_index=True)
    table["share"] = table["cost"] / (table["cost"].sum() or 1)
    table.attrs["distance"] = float(combined(np.append(table["cost"], 0), p))
    return table


def change(
    before: "Dataset | Atlas",
    after: "Dataset | Atlas",
    settings: Settings = DEFAULTS,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """For each group, the cities of both years from the most changed to the least."""
    check_one_method(settings, before, after)
    settings = settled(settings, before, after)
    old, new = (atlas_for(data, settings, progress=progress) for data in (before, after))
    names = sorted(set(old.names) & set(new.names))
    if not names:
        raise SegtopoError("the two sources have no city in common")
    method, p, tables = settings.method, float(settings.exponent), []
    for group in Settings(groups=settings.groups_among(old.groups)).groups_among(new.groups):
        costs = np.empty((len(method.dims), len(names)))
        for dim in method.dims:
            earlier, later = (atlas.diagrams(method, group, dim) for atlas in (old, new))
            for city, (then, now) in enumerate(
                zip(old.positions(names), new.positions(names), strict=True)
            ):
                costs[dim, city] = cost_between(as_points(earlier[then]), as_points(later[now]), p)
        first, last = (group_figures(atlas, method, group).loc[names] for atlas in (old, new))
        columns = {
            "group": group,
            "distance": combined(costs, p),
            "total_persistence_change": last["total_persistence"] - first["total_persistence"],
            "dissimilarity_change": last["dissimilarity"] - first["dissimilarity"],
            "units_before": first["units"],
            "units_after": last["units"],
        }
        tables.append(pd.DataFrame(columns).sort_values("distance", ascending=False, kind="stable"))
    return pd.concat(tables).reset_index()
