"""Common zones and histories beside areal interpolation, and what `change` goes with. It needs tobler.

python -m benchmarks.history
"""

from benchmarks.timing import GROUPS, best_of, cold_cache, real_data, report, seconds

# isort: split
import numpy as np
import pandas as pd
from tobler.area_weighted import area_interpolate

import segtopo
from segtopo.compare.wasserstein import combined
from segtopo.places.history import History
from segtopo.places.zones import Zones

METRO, YEARS = "Chicago-Naperville-Elgin, IL-IN-WI", (2000, 2010, 2020)
METHOD = segtopo.Settings().method


def chicago():
    metros = [segtopo.read_dataset(real_data(f"exact/metros-{year}.parquet")) for year in YEARS]

    def ours():
        cities = [metro.only([METRO], "")[METRO] for metro in metros]

        def work():
            zones = Zones(cities, METHOD)
            return [History(zones, group).rows() for group in GROUPS]

        with cold_cache():
            return seconds(work)

    *earlier, last = (metro.frame[metro.frame["city"] == METRO].to_crs(5070) for metro in metros)
    theirs = best_of(
        3, lambda: [area_interpolate(each, last, ["total", *GROUPS]) for each in earlier]
    )
    report(
        "The Chicago metro area, 2000 and 2010 with 2020, tobler",
        min(ours() for _ in range(4)),
        theirs,
        "2×",
    )


def correlations():
    """The Black distance from 2010 to 2020, on each year's own tracts and on common zones."""
    before, after = segtopo.starter_atlas(2010), segtopo.starter_atlas(2020)
    table = segtopo.change(before, after, segtopo.Settings(groups="B")).set_index("city")
    own = [
        [
            segtopo.wasserstein(*pair)
            for pair in zip(
                *(each.diagrams(METHOD, "black", dim) for each in (before, after)), strict=True
            )
        ]
        for dim in METHOD.dims
    ]
    then, now = (each.total_persistence(METHOD, ["black"]) for each in (before, after))
    changes = {
        "distance, own tracts": pd.Series(combined(np.array(own), 1), after.names),
        "distance, common zones": table["distance"],
        "total persistence, own tracts": now - then,
        "total persistence, common zones": table["total_persistence_change"],
    }
    added = table["units_after"] - table["units_before"]
    sizes = {
        "tracts added": added,
        "growth in tracts": added / table["units_before"],
        "tracts": table["units_after"],
    }
    print(
        pd.DataFrame(
            {name: pd.DataFrame(changes).corrwith(size) for name, size in sizes.items()}
        ).round(2)
    )


if __name__ == "__main__":
    chicago()
    correlations()
