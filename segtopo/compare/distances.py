"""How far apart cities are in shape."""

from typing import TYPE_CHECKING

import pandas as pd

from segtopo.atlas import Atlas
from segtopo.build import atlas_for
from segtopo.compare.vectors import image_distances
from segtopo.progress import Progress
from segtopo.settings import DEFAULTS, Settings

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def city_distances(
    data: "Dataset | Atlas", settings: Settings = DEFAULTS, progress: Progress | None = None
) -> pd.DataFrame:
    """The distance between every two cities."""
    atlas = atlas_for(data, settings, progress=progress)
    return pd.DataFrame(image_distances(atlas, settings), atlas.cities.index, atlas.cities.index)


def nearest_cities(
    data: "Dataset | Atlas", city: str, settings: Settings = DEFAULTS, count: int = 5
) -> pd.Series:
    """The cities most like `city`, with their distances. Cities with no bars are like none."""
    atlas = atlas_for(data, settings)
    name = atlas.names[atlas.places([city])[0]]
    shaped = atlas.total_persistence(settings.method, settings.groups_among(atlas.groups)) > 0
    others = shaped & (shaped.index != name) & shaped[name]
    return city_distances(atlas, settings)[name][others].nsmallest(count).rename("distance")
