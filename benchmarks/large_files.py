"""A large table inside every limit, and files past the limits on units and cities.

python -m benchmarks.large_files
"""

import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from benchmarks.timing import cold_cache, command_cost
from segtopo.data import limits

ROWS, SHAPES = 1_500_000, 2_000


def boxes(count, **columns):
    x, y = np.divmod(np.arange(count), 1000)
    shapes = shapely.box(-100 + x / 200, 35 + y / 200, -100 + (x + 1) / 200, 35 + (y + 1) / 200)
    return gpd.GeoDataFrame({"geoid": ids(count), **columns}, geometry=shapes, crs=4326)


def ids(count):
    return (170310000000000 + np.arange(count)).astype(str)


def show(name, *words, fails=False):
    seconds, megabytes = command_cost(*words, fails=fails)
    print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, cold_cache():
        folder, random = Path(scratch), np.random.default_rng(0)
        names = ["white", "black", "asian", "hispanic", *(f"x{each}" for each in range(46))]
        table = pd.DataFrame(
            random.integers(100, 999, (ROWS, len(names)), dtype=np.int16), columns=names
        )
        table.assign(total=4000, geoid=ids(ROWS)).to_csv(folder / "t.csv", index=False)
        boxes(SHAPES).to_parquet(folder / "s.parquet")
        out, size = ("--out", folder / "out"), (folder / "t.csv").stat().st_size / 1e6
        show(
            f"A table of {size:.0f} MB",
            "import",
            folder / "s.parquet",
            "--counts",
            folder / "t.csv",
            *out,
        )
        many = boxes(limits.MAX_UNITS + 1, total=100, black=5)
        many.to_parquet(folder / "u.parquet")
        for suffix in ("geojson", "gpkg", "shp", "fgb"):
            many.to_file(folder / f"u.{suffix}")
        for suffix in ("parquet", "geojson", "gpkg", "shp", "fgb"):
            show(f"Too many units, {suffix}", "import", folder / f"u.{suffix}", *out, fails=True)
        cities = many.head(10 * (limits.MAX_CITIES + 1))
        cities.assign(city=(cities.index // 10).astype(str)).to_parquet(folder / "c.parquet")
        show("Too many cities", "cluster", folder / "c.parquet", fails=True)
