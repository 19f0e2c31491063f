"""A city's bars as one table, which the screen and every download are made from.

Rows are indexed by the bars' numbers. Enclaves come first, then holes, each heaviest first.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from segtopo.atlas.contents import SUMMARY
from segtopo.atlas.enclaves import enclave_table
from segtopo.atlas.model import Atlas
from segtopo.figures import sketch_words, words
from segtopo.topology.methods import Method

if TYPE_CHECKING:
    from segtopo.places.features import Features


def located_bars(kinds: Sequence["Features"]) -> pd.DataFrame:
    from segtopo.figures.sentences import explain

    diagram = kinds[0].diagram
    parts = [
        pd.DataFrame(each.columns() | {"description": explain(each)}, index=each.numbers)
        for each in kinds
    ]
    table = pd.concat(parts).astype(SUMMARY | {"description": "str"}).join(diagram.table())
    return _finished(table, diagram.kilometres_per_unit if len(table) else None)


def unplaced_bars(bars: pd.DataFrame, method: Method, group: str) -> pd.DataFrame:
    """With no people to weigh them by, the longest come first."""
    table = bars[["dim", "birth", "death", "essential"]]
    said = [sketch_words.explain_unplaced(method, group, bar) for bar in table.itertuples()]
    table = table.assign(rank=table.groupby("dim").cumcount() + 1, name="", description=said)
    return _finished(table, 1.0 if method.recipe.in_kilometres else None)


def atlas_bars(atlas: Atlas, city: str, method: Method, group: str) -> pd.DataFrame:
    """The enclaves that the atlas has weighed, then the other bars."""
    table = unplaced_bars(atlas.bars(city, method, group), method, group)
    if not method.recipe.by_distance:
        birth, death = (100 * (1 - table[end] / method.cap) for end in ("birth", "death"))
        death, hole = death.mask(table["essential"]), table["dim"] == 1
        table = table.assign(
            peak_share=birth.mask(hole, death), saddle_share=death.mask(hole, birth)
        )
    if atlas.enclaves is None:
        return table
    named = enclave_table(atlas, method, [group], [city]).drop(columns=["city", "group"])
    named.index = pd.Index(named["bar"].to_numpy())
    named = named.join(table.drop(columns=named.columns, errors="ignore"))
    whole = (
        atlas.group_traits(method, group).at[city, "strength"]
        if atlas.has_traits(method)
        else np.nan
    )
    noun = atlas.places[atlas.names.index(city)].noun
    named["description"] = [
        sketch_words.explain_sketched(method, group, bar, atlas.provenance.counted, noun, whole)
        for bar in named.itertuples()
    ]
    table = pd.concat([named, table.drop(named.index)]).astype(
        {"people": "Int64", "members": "Int64", "units": "Int64"}
    )
    return _finished(table.assign(rank=table.groupby("dim").cumcount() + 1, bar=table.index), None)


def _finished(table: pd.DataFrame, kilometres: float | None) -> pd.DataFrame:
    features = [
        f"{words.FEATURES[dim].capitalize()} {rank}"
        for dim, rank in zip(table["dim"], table["rank"], strict=True)
    ]
    if kilometres:
        table = table.assign(
            appears_km=table["birth"] * kilometres,
            ends_km=(table["death"] * kilometres).mask(table["essential"]),
        )
    rest = table.columns.drop("feature", errors="ignore")
    return table.assign(feature=pd.array(features, "str"))[["feature", *rest]]
