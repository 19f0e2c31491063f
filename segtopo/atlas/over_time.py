"""The comparisons with earlier years that an atlas keeps, so that they can be shown with no tracts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import pandas as pd

from segtopo.atlas.model import Atlas
from segtopo.base.errors import NeedsUnitsError
from segtopo.topology.methods import Method

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

Series = Sequence["Dataset | Atlas"]


def keyed(table: pd.DataFrame, series: Series, method: Method) -> pd.DataFrame:
    """A table as an atlas keeps it. `earlier_people` ties each row to the data that it came from."""
    return table.assign(
        years=_years(series),
        method=_method(method),
        earlier_people=_earlier_people(series, table["city"]),
    )


def kept(series: Series, results: Literal["changes", "histories"], method: Method) -> pd.DataFrame:
    """What the last of these keeps about exactly these data."""
    last = series[-1]
    table = getattr(last, results) if isinstance(last, Atlas) else None
    if table is not None:
        table = table[(table["years"] == _years(series)) & (table["method"] == _method(method))]
        if len(table) and (table["earlier_people"] == _earlier_people(series, table["city"])).all():
            return table.drop(columns=["years", "method", "earlier_people"])
    titles = " and ".join(
        {f"“{data.provenance.title}”": None for data in series if isinstance(data, Atlas)}
    )
    raise NeedsUnitsError(
        f"years are compared on common zones, and that needs the tracts: no such result is kept in {titles}"
    )


def _earlier_people(series: Series, cities: pd.Series) -> pd.Series:
    return sum(cities.map(data.population).fillna(-1) for data in series[:-1])


def _years(series: Series) -> str:
    return " ".join(str(data.provenance.year) for data in series)


def _method(method: Method) -> str:
    return " ".join(map(str, method))
