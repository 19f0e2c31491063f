"""Every command, page and public function, cold and warm, on small, usual and tenfold data.

python -m benchmarks.scale [commands] [pages] [functions]
"""

from benchmarks.timing import cold_cache, command_cost, real_data, seconds

# isort: split
import sys
import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
from tqdm import tqdm

import segtopo
from segtopo import Settings
from tests import crowd
from tests.browser.driver import serving
from tests.invented import voronoi
from tests.test_app import TABS, address_of


def redrawn(frame, groups, seed):
    """The same units with a random tenth of their residents gone, so that no diagram is equal."""
    counts = np.random.default_rng(seed).binomial(frame[groups], 0.9)
    frame = frame.assign(
        **(
            frame.filter(["group_quarters"])
            * counts.sum(axis=1)[:, None]
            // frame[["total"]].to_numpy().clip(1)
        )
    )
    return frame.assign(total=counts.sum(axis=1), **dict(zip(groups, counts.T, strict=True)))


def write_inputs(folder):
    frame = gpd.read_parquet(real_data())
    groups = ["white", "black", "asian", "hispanic", "other"]

    def copy(number):
        return redrawn(frame, groups, number).assign(city=f"{number} " + frame["city"])

    frames = {
        "one borough": segtopo.new_york().frame.query("city == 'Bronx (adults), NY'"),
        "112 cities": frame,
        "1,120 cities": pd.concat(map(copy, range(10))),
        "2,500 units": voronoi(0, 2_500, 20_000),
        "25,000 units": voronoi(0, 25_000, 63_000),
    }
    for number, each in enumerate(frames.values()):
        each.to_parquet(folder / f"{number}.parquet")
    return {name: folder / f"{number}.parquet" for number, name in enumerate(frames)}


def commands(path):
    names = segtopo.read_dataset(path).names
    k, out = min(4, len(names)), path.with_suffix(".out")
    for command, *options in (
        ["diagrams"], ["indices"], ["cluster", "--k", k], ["distances", "--measure", "wasserstein", "--groups", "B"],
        ["report", "--k", k], ["place"], ["shuffle", "--city", names[0]], ["classes", "--city", names[0]],
        ["import", "--out", out], ["build", "--out", out],
    ):  # fmt: skip
        with cold_cache():
            (cold, megabytes), (warm, _) = (command_cost(command, path, *options) for _ in range(2))
        yield command, f"{cold:.1f} / {warm:.1f} s, {megabytes:.0f} MB"


def pages(path):
    city = segtopo.read_dataset(path).names[0]
    with cold_cache(), serving("--data", path) as address, crowd.guest(address) as visitor:
        for page, tabs in TABS.items():
            for tab in tabs:
                name = "" if page == "Clusters" else page
                cold, warm = (
                    seconds(
                        lambda name=name, tab=tab: visitor.open(name, city=city, **address_of(tab))
                    )
                    for _ in range(2)
                )
                yield f"{page}: {tab}", f"{cold:.2f} / {warm:.2f} s"


def functions(path):
    data = segtopo.read_dataset(path)
    city, k = max(data.values(), key=len), min(4, len(data))

    later = segtopo.Dataset(redrawn(data.frame, list(data.groups), seed=1))

    def bars():
        return segtopo.diagrams(city)["black"]

    calls = {
        "read_dataset": lambda: segtopo.read_dataset(path),
        "diagrams": bars,
        "diagrams, level-set": lambda: segtopo.diagrams(city, Settings("level-set")),
        "shuffle_test": lambda: segtopo.shuffle_test(bars()),
        "noise_test": lambda: segtopo.noise_test(bars()),
        "match_bars": lambda: segtopo.match_bars(
            bars().table(), segtopo.diagrams(city)["white"].table()
        ),
        "city_indices, 199 draws": lambda: segtopo.city_indices(city, draws=199),
        "local_indices": lambda: segtopo.local_indices(city),
        "uncover_classes": lambda: segtopo.uncover_classes(city.table()),
        "cluster": lambda: segtopo.cluster(data, k=k),
        "cluster, landscapes": lambda: segtopo.cluster(data, Settings(measure="landscapes"), k),
        "cluster, k-means": lambda: segtopo.cluster(data, Settings(algorithm="k-means"), k),
        "cluster, bottleneck": lambda: segtopo.cluster(data, Settings(measure="bottleneck"), k),
        "cluster, frechet, B": lambda: segtopo.cluster(
            data, Settings(groups=["black"], algorithm="frechet"), k
        ),
        "similarity_map": lambda: segtopo.similarity_map(segtopo.cluster(data, k=k)),
        "ranking": lambda: segtopo.ranking(data, "black"),
        "change": lambda: segtopo.change(data, later),
    }
    with cold_cache():
        for name, call in calls.items():
            yield name, f"{seconds(call):.2f} / {seconds(call):.2f} s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        inputs = write_inputs(Path(folder))
        for part in (commands, pages, functions):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                table = pd.DataFrame(
                    {size: dict(tqdm(part(path), size)) for size, path in inputs.items()}
                )
                print(f"{part.__name__}, cold / warm\n{table.to_string()}\n", flush=True)
