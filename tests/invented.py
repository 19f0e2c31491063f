"""Invented cities, in metres near the central meridian of UTM zone 16."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

import segtopo

EAST, NORTH, CRS = 500_000, 4_540_000, 32616
METHODS = [
    (filtration, preset)
    for filtration in ("level-set", "cubical", "graph")
    for preset in ("paper", "comparable")
]


def units(shapes, black, total=100, city="Testville", ids=None):
    black = np.asarray(black).ravel()
    total = np.broadcast_to(np.ravel(total), black.shape)
    columns = {
        "city": city,
        "geoid": ids or [f"u{number:05}" for number in range(len(black))],
        "total": total,
        "black": black,
        "white": total - black,
    }
    moved = shapely.transform(np.array(shapes), lambda points: points + np.array([EAST, NORTH]))
    return gpd.GeoDataFrame(columns, geometry=moved, crs=CRS)


def grid(black, total=100, size=1000, city="Testville"):
    """A unit for each cell, with row 0 in the north. Cell (r, c) has the id `r{r}c{c}`."""
    row, column = np.indices(np.shape(black)).reshape(2, -1)
    boxes = shapely.box(column * size, -(row + 1) * size, (column + 1) * size, -row * size)
    return units(boxes, black, total, city, [f"r{r}c{c}" for r, c in zip(row, column, strict=True)])


def voronoi(seed, count=60, side=10_000, city="Testville"):
    random = np.random.default_rng(seed)
    frame = shapely.box(0, 0, side, side)
    points = shapely.multipoints(random.uniform(0, side, (count, 2)))
    cells = shapely.get_parts(shapely.voronoi_polygons(points, extend_to=frame))
    total = random.integers(50, 400, count)
    black = random.binomial(total, random.beta(0.6, 1.0, count))
    return units(shapely.intersection(cells, frame), black, total, city)


def several(count, seed=0, size=30):
    frames = [voronoi(seed + number, size, city=f"City {number}") for number in range(count)]
    return pd.concat(frames, ignore_index=True)


def only_city(frame):
    (city,) = segtopo.Dataset(frame).values()
    return city


def diagram(frame, filtration="cubical", preset="comparable", group="black", **more):
    return segtopo.diagrams(only_city(frame), segtopo.Settings(filtration, preset, **more))[group]


def intervals(bars):
    return sorted((bar.dim, round(bar.birth, 9), round(bar.death, 9)) for bar in bars)


def located(bars):
    return sorted(
        (bar.dim, round(bar.birth, 9), round(bar.death, 9), bar.birth_unit, bar.death_unit or "")
        for bar in bars
    )


def days(count, seed=0):
    """Diaries of 1,440 minutes, with home 0, travel 1 and out 2, and up to an hour's jitter.

    The kinds are: at home; out from nine until late; home, work, home.
    """
    random, kinds, minute = np.random.default_rng(seed), np.arange(count) % 3, np.arange(1440)
    diaries = np.zeros((count, 1440), dtype=np.uint8)
    for diary, kind in zip(diaries, kinds, strict=True):
        if kind:
            leave, back = random.integers(-60, 61, 2) + 60 * np.array(
                [(9, 22.5), (8, 17)][kind - 1]
            )
            diary[(leave <= minute) & (minute < back + 30)] = 1
            diary[(leave + 30 <= minute) & (minute < back)] = 2
    return kinds, diaries
