"""Choosing cities by where they are, how large they are and what they are called."""

import math
from collections.abc import Collection, Iterable

import pandas as pd

from segtopo.data.place import Place
from segtopo.data.states import REGIONS

SIZES = {
    "all": (0, math.inf),
    "small": (0, 300_000),
    "medium": (300_000, 500_000),
    "large": (500_000, 1_000_000),
    "largest": (1_000_000, math.inf),
}


def areas_of(places: Iterable[Place]) -> list[str]:
    """The regions, then the codes of the states, that hold any part of these places."""
    states = sorted({state for place in places for state in place.states}, key=lambda s: s.name)
    regions = [region for region in REGIONS if any(state.region == region for state in states)]
    return [*regions, *(state.code for state in states)]


def select_cities(
    population: pd.Series,
    places: Iterable[Place],
    areas: Collection[str] = (),
    size: str = "all",
    names: Collection[str] = (),
) -> list[str]:
    """The named cities, together with those that pass the filters if any filter is set."""
    if names and not areas and size == "all":
        return sorted(names)
    low, high = SIZES[size]

    def in_area(place: Place) -> bool:
        return not areas or any(
            state.code in areas or state.region in areas for state in place.states
        )

    passing = (
        place.name for place in places if in_area(place) and low <= population[place.name] < high
    )
    return sorted({*passing, *names})
