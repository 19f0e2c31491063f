"""Rebuild the starter atlas from a folder of tracts: cities-YEAR.parquet and metros-YEAR.parquet.

python scripts/bundle_atlas.py FOLDER
"""

import sys
from pathlib import Path

import geopandas as gpd

import segtopo
from segtopo.data import areas
from segtopo.data.place import places_as_attrs
from segtopo.data.years import YEARS
from segtopo.sources.samples import starter_path

EXTENTS = {
    "cities": "A tract belongs to a city if most of its residents live inside the limits.",
    "metros": "A metro area is its counties of March 2020.",
}


def dataset(folder: Path, places: str, year: int) -> segtopo.Dataset:
    frame = gpd.read_parquet(folder / f"{places}-{year}.parquet")
    if places == "metros":
        frame["city"] = frame["city"].replace(
            {metro.title: metro.place.name for metro in areas.metros().values()}
        )
    frame.attrs |= places_as_attrs(
        [*areas.starter_cities().values(), *areas.starter_metros().values()]
    )
    if "group_quarters" not in frame:
        frame.attrs["source"] += " Group quarters are not known, so no tract is set aside for them."
    frame.attrs["source"] += f" {EXTENTS[places]}"
    return segtopo.Dataset(frame)


if __name__ == "__main__":
    for places in EXTENTS:
        earlier = []
        for year in sorted(YEARS):
            tracts = dataset(Path(sys.argv[1]), places, year)
            atlas = segtopo.build_atlas(tracts, chance=True, jobs=-1)
            if earlier:
                atlas = segtopo.with_earlier(atlas, tracts, earlier)
            atlas.save(starter_path(year, places))
            earlier.append(tracts)
