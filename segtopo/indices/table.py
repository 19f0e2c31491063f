"""All the indices of one city, as a table."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from segtopo.indices.classical import dissimilarity, exposure
from segtopo.settings import Settings

if TYPE_CHECKING:
    from segtopo.data.city import City

COLUMNS = ["index", "group", "other_group", "value"]
IndexRow = tuple[str, str, str, float]


def index_rows(city: "City", groups: Sequence[str]) -> Iterator[IndexRow]:
    counts = {group: city.count(group) for group in groups}
    for group, count in counts.items():
        yield "isolation", group, "", float(exposure(count, count, city.total))
        for other, other_count in counts.items():
            if other != group:
                yield "dissimilarity", group, other, float(dissimilarity(count, other_count))
                yield "exposure", group, other, float(exposure(count, other_count, city.total))


def city_indices(city: "City", groups: Sequence[str] | None = None) -> pd.DataFrame:
    """The columns `city`, `index`, `group`, `other_group` and `value`, for the default groups."""
    rows = index_rows(city, Settings(groups=groups).groups_among(city.groups))
    table = pd.DataFrame(rows, columns=COLUMNS).sort_values("index", kind="stable")
    table.insert(0, "city", city.name)
    return table.reset_index(drop=True)
