"""Rebuild the starter atlas from a folder that holds the 112 cities' tracts as cities-YEAR.parquet.

python scripts/bundle_atlas.py FOLDER
"""

import sys
from pathlib import Path

import geopandas as gpd

import segtopo
from segtopo.data.census.places import atlas_places
from segtopo.data.place import places_as_attrs
from segtopo.data.years import STARTER_YEARS
from segtopo.sources.samples import starter_path

RULE = "A tract belongs to a city if most of its residents live inside the limits."

if __name__ == "__main__":
    for year in STARTER_YEARS:
        frame = gpd.read_parquet(Path(sys.argv[1], f"cities-{year}.parquet"))
        frame.attrs |= places_as_attrs(atlas_places().values())
        if "group_quarters" not in frame:
            frame.attrs["source"] += (
                " Group quarters are not known, so no tract is set aside for them."
            )
        frame.attrs["source"] += f" {RULE}"
        segtopo.build_atlas(segtopo.Dataset(frame), chance=True, jobs=-1).save(starter_path(year))
