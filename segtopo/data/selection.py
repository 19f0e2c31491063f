"""Choosing cities by where they are, how large they are and what they are called."""

import math
from collections.abc import Collection, Iterable

import pandas as pd

from segtopo.data.states import REGIONS, state_of

SIZES = {
    "all": (0, math.inf),
    "small": (0, 300_000),
    "medium": (300_000, 500_000),
    "large": (500_000, 1_000_000),
    "largest": (1_000_000, math.inf),
}


def areas_of(cities: Iterable[str]) -> list[str]:
    """The regions, then the codes of the states, that hold any of these cities."""
    states = sorted({state for city in cities if (state := state_of(city))}, key=lambda s: s.name)
    regions = [region for region in REGIONS if any(state.region == region for state in states)]
    return [*regions, *(state.code for state in states)]


def select_cities(
    population: pd.Series,
    areas: Collection[str] = (),
    size: str = "all",
    names: Collection[str] = (),
) -> list[str]:
    """The named cities, together with those that pass the filters if any filter is set."""
    if names and not areas and size == "all":
        return sorted(names)
    low, high = SIZES[size]

    def in_area(city: str) -> bool:
        state = state_of(city)
        return not areas or (state is not None and (state.code in areas or state.region in areas))

    passing = (
        city for city, people in population.items() if low <= people < high and in_area(city)
    )
    return sorted({*passing, *names})
