"""From a dataset to an atlas."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from segtopo.atlas import ATLAS_BAR, Atlas
from segtopo.errors import SegtopoError
from segtopo.indices.table import COLUMNS, index_rows
from segtopo.progress import Progress, tracked
from segtopo.settings import FILTRATIONS, PRESETS, Method, Settings

if TYPE_CHECKING:
    from segtopo.data.city import City
    from segtopo.data.dataset import Dataset

EVERY_METHOD = tuple(Settings(name, preset) for name in FILTRATIONS for preset in PRESETS)


def build_atlas(
    dataset: "Dataset",
    settings: Iterable[Settings] = EVERY_METHOD,
    cities: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Atlas:
    """The bars of every group under each of `settings`, with each city's figures."""
    methods = tuple(dict.fromkeys(each.method for each in settings))
    chosen = dataset.cities(cities)
    if not chosen or not methods:
        raise SegtopoError("an atlas needs at least one city and one filtration")
    records = [_records(city, methods) for city in tracked(chosen, progress)]
    for place, bars in enumerate(records):
        bars["city"] = place
    names = pd.Index([city.name for city in chosen], name="city")
    figures = [(*city.centre, len(city), city.total.sum()) for city in chosen]
    indices = [(city.name, *row) for city in chosen for row in index_rows(city, city.groups)]
    return Atlas(
        dataset.provenance,
        methods,
        pd.DataFrame(figures, names, ["lon", "lat", "units", "total"]).round(3),
        pd.DataFrame([city.counts.sum(axis=0) for city in chosen], names, list(dataset.groups)),
        pd.DataFrame(indices, columns=["city", *COLUMNS]),
        np.concatenate(records),
    )


def atlas_for(
    data: "Dataset | Atlas",
    settings: Settings,
    cities: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Atlas:
    """An atlas that can serve `settings` for `cities`: `data` itself, or one built from it."""
    settings.groups_among(data.groups)
    if isinstance(data, Atlas):
        data.require(settings.method)
        return data
    key = ("atlas", settings.method, None if cities is None else frozenset(cities))
    return data.derived.get(key, lambda: build_atlas(data, [settings], cities, progress))


def _records(city: "City", methods: Sequence[Method]) -> np.ndarray:
    # Imported late: an atlas that is only read needs no geometry library.
    from segtopo.topology.diagram import diagrams

    parts = []
    for number, method in enumerate(methods):
        settings = Settings(method.filtration, method.preset, city.groups, method.majority)
        for group, diagram in enumerate(diagrams(city, settings).values()):
            part = np.zeros(len(diagram), dtype=ATLAS_BAR)
            part["method"], part["group"] = number, group
            for column in ("dim", "birth", "death", "essential"):
                part[column] = diagram.records[column]
            parts.append(part)
    return np.concatenate(parts, dtype=ATLAS_BAR)
