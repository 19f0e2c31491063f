"""Check the live Census service: fetch one small city in each year, and compare it with the atlas.

    python scripts/check_bureau.py [CITY]

It downloads into a temporary folder, so nothing kept from earlier can hide a fault.
"""

import os
import sys
import tempfile

import segtopo
from segtopo.data.years import YEARS

# It is a state of its own, so its files are the smallest, and its limits have not moved.
CITY = "Washington, DC"
# The atlas's Asian counts for 2010 are estimates. All else must be equal.
TOLERANCES = {(2010, "asian"): 0.05}


def faults(city: str, year: int) -> list[str]:
    try:
        (fetched,) = segtopo.fetch([city], year, keep=False, tell=print).values()
    except segtopo.SegtopoError as error:
        return [str(error)]
    atlas = segtopo.starter_atlas(year)
    bundled = {
        "total": atlas.population[fetched.name],
        **atlas.counts.loc[fetched.name].drop("other"),
    }
    live = {"total": fetched.total.sum(), **fetched.table().sum()}
    return [
        f"{name} is {live[name]:,}, and the atlas has {count:,}"
        for name, count in bundled.items()
        if abs(live[name] - count) > TOLERANCES.get((year, name), 0) * count
    ]


def main(city: str = CITY) -> int:
    failed = False
    for year in YEARS:
        found = faults(city, year)
        print(f"{city}, {year}: {'; '.join(found) or 'agrees with the atlas'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SEGTOPO_HOME"] = folder
        sys.exit(main(*sys.argv[1:2]))
