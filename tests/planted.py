"""Four plain shapes planted on real tract maps, to see whether a clustering finds them again."""

import numpy as np
import pandas as pd
from scipy import optimize, special

import segtopo

SHAPES = {"one side": 0.35, "centre": 0.25, "edge": 0.75, "six spots": 0.25}  # the people inside


def field(shape, points, total, random):
    """Higher where the group is planted."""
    if shape == "one side":
        angle = random.uniform(0, 2 * np.pi)
        return points @ (np.cos(angle), np.sin(angle))
    apart = np.hypot(*(points[:, None] - points).T)
    if shape == "six spots":
        seeds = [random.choice(len(points), p=total / total.sum())]
        while len(seeds) < 6:
            seeds.append(apart[seeds].min(axis=0).argmax())
        return -apart[seeds].min(axis=0)
    innermost = np.hypot(*(points - np.average(points, axis=0, weights=total)).T).argmin()
    return apart[innermost] if shape == "edge" else -apart[innermost]


def planted(dataset, seed):
    """The cities of 80 units or more with an invented group, and the shape that each was given."""
    random, frames = np.random.default_rng(seed), []
    frame = dataset.frame[["city", "geoid", "total", "geometry"]]
    centroids = frame.to_crs(5070).centroid.get_coordinates().to_numpy()
    names = [city.name for city in dataset.values() if len(city) >= 80]
    shapes = pd.Series(random.permutation(np.resize(list(SHAPES), len(names))), names)
    for name, shape in shapes.items():
        own = frame[frame["city"] == name]
        total = own["total"].to_numpy()
        order = np.argsort(-field(shape, centroids[own.index], total, random))
        ahead = np.empty(len(own))
        ahead[order] = (total[order].cumsum() - total[order] / 2) / total.sum()
        inside = special.expit((SHAPES[shape] - ahead) / 0.03)
        odds = random.uniform(2.5, 4.5) * inside + random.normal(0, 0.4, len(own))
        shift = _shift_to(random.uniform(0.06, 0.6), odds, total)
        frames.append(own.assign(group=random.binomial(total, special.expit(odds + shift))))
    return segtopo.Dataset(pd.concat(frames)), shapes


def _shift_to(share, odds, total):
    return optimize.brentq(
        lambda shift: np.average(special.expit(odds + shift), weights=total) - share, -20, 20
    )


def recovery(dataset, seed):
    """For each measure, the adjusted Rand index between its clusters and the planted shapes."""
    from sklearn.metrics import adjusted_rand_score

    data, shapes = planted(dataset, seed)
    atlas = segtopo.build_atlas(data, [segtopo.Settings()])
    return {
        measure: adjusted_rand_score(shapes, segtopo.cluster(atlas, settings).labels[shapes.index])
        for measure, settings in (
            ("default", segtopo.Settings()),
            ("images", segtopo.Settings(measure="images")),
        )
    }
