"""Choosing cities by where they are, how large they are and what they are called."""

import itertools
import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from segtopo.data.place import Place
from segtopo.data.states import REGIONS, STATES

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


class Selection(NamedTuple):
    """Which of the data's cities were chosen."""

    chosen: int
    among: int
    rule: str  # such as "in the South"; empty if they are all the cities, or follow no rule

    @classmethod
    def of(
        cls, population: pd.Series, places: Sequence[Place], names: Collection[str]
    ) -> "Selection":
        """Named by the widest filter that picks exactly these, however they were in fact picked."""
        chosen = set(names)
        if len(chosen) == len(places):
            return cls(len(chosen), len(places), "")
        around = areas_of(place for place in places if place.name in chosen)
        regions, states = (
            [area for area in around if area in REGIONS],
            [area for area in around if area in STATES],
        )
        for size, areas in itertools.product(SIZES, ([], regions, states)):
            if len(areas) <= 4 and set(select_cities(population, places, areas, size)) == chosen:
                return cls(len(chosen), len(places), _rule(areas, size))
        return cls(len(chosen), len(places), "")

    def __str__(self) -> str:
        if self.chosen == self.among:
            return f"all {self.among:,}"
        return f"{self.chosen:,} of {self.among:,}, {self.rule or 'as listed'}"


def _rule(areas: Sequence[str], size: str) -> str:
    where = " or ".join(STATES[area].name if area in STATES else f"the {area}" for area in areas)
    low, high = SIZES[size]
    bounds = [f"at least {low:,}" if low else "", f"under {high:,}" if high < math.inf else ""]
    people = " and ".join(filter(None, bounds))
    return " ".join(filter(None, [where and f"in {where}", people and f"with {people} people"]))
