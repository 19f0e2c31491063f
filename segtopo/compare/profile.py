"""What a cluster's cities have in common, in figures that a demographer knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from segtopo.atlas.model import Atlas
from segtopo.base.shared import Shared
from segtopo.data.groups import default_groups

POPULATION = ("population", "", "")


def city_figures(
    atlas: Atlas, chosen: Sequence[str] = (), traits: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row for each city and a column for each (figure, group, other group).

    After any traits come, with the Census groups, the paper's twelve: population, four shares, the
    dissimilarity of White to each other group, and four isolations.
    """
    first, *others = groups = list(dict.fromkeys([*default_groups(atlas.groups), *chosen]))
    total = atlas.population
    figures = {
        **{(name, "", ""): values for name, values in ({} if traits is None else traits).items()},
        POPULATION: total,
        **{("share", group, ""): 100 * atlas.counts[group] / total for group in groups},
        **{
            ("dissimilarity", first, other): atlas.index("dissimilarity", first, other)
            for other in others
        },
        **{("isolation", group, ""): atlas.index("isolation", group) for group in groups},
    }
    return pd.DataFrame(figures, dtype=float).rename_axis(
        columns=["figure", "group", "other_group"]
    )


@dataclass(frozen=True, eq=False)
class Profile(Shared):
    """Rows are clusters, and columns are those of `city_figures`."""

    z_scores: pd.DataFrame  # the mean z-score of the cluster's cities
    means: pd.DataFrame
    overall: pd.Series  # the mean of all clustered cities
    explained: pd.Series  # the share of each figure's variance that lies between clusters
    explained_log_population: float

    @classmethod
    def of(cls, figures: pd.DataFrame, labels: pd.Series) -> "Profile":
        figures = figures.loc[labels.index]
        spread = figures.std(ddof=0).where(figures.max() > figures.min(), np.inf)
        z_scores = (figures - figures.mean()) / spread
        return cls(
            z_scores.groupby(labels).mean(),
            figures.groupby(labels).mean(),
            figures.mean(),
            _explained(figures, labels),
            float(_explained(np.log(figures[[POPULATION]]), labels).iloc[0]),
        )

    def table(self) -> pd.DataFrame:
        """A row for each cluster and figure, as `segtopo profile` prints them."""
        rows = {
            cluster: pd.DataFrame(
                {
                    "mean": means,
                    "overall": self.overall,
                    "z_score": self.z_scores.loc[cluster],
                    "explained": self.explained,
                }
            )
            for cluster, means in self.means.iterrows()
        }
        return pd.concat(rows, names=["cluster"]).reset_index()


def _explained(figures: pd.DataFrame, labels: pd.Series) -> pd.Series:
    between = figures.groupby(labels).transform("mean").where(figures.notna()).var(ddof=0)
    return (between / figures.var(ddof=0)).where(figures.max() > figures.min())
