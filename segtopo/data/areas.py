"""The bundled lists: counties, the metro areas of March 2020, and the starter atlas's places."""

import csv
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from segtopo.base.errors import resolve_name
from segtopo.base.paths import BUNDLED
from segtopo.data.place import Place
from segtopo.data.states import BY_FIPS

COUNTIES, METROS = BUNDLED / "counties.csv", BUNDLED / "metros.csv"
STARTER_CITIES, STARTER_METROS = BUNDLED / "city-places.csv", BUNDLED / "metro-places.csv"


class Metro(NamedTuple):
    place: Place
    title: str  # such as "Chicago-Naperville-Elgin, IL-IN-WI"
    counties: tuple[str, ...]

    @property
    def first_city(self) -> str:
        return self.place.name.partition(" metro")[0]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def counties() -> dict[str, Place]:
    """By code."""
    return {
        row["code"]: Place(f"{row['name']}, {state.code}", "county", (row["code"],), (state,))
        for row in _rows(COUNTIES)
        for state in [BY_FIPS[row["code"][:2]]]
    }


@cache
def metros() -> dict[str, Metro]:
    """By code."""
    members = defaultdict(list)
    for county in _rows(COUNTIES):
        members[county["metro"]].append(county["code"])

    def metro(code: str, title: str, name: str) -> Metro:
        return Metro(
            Place(name, "metro", (code,), Place.named(title).states), title, tuple(members[code])
        )

    return {row["code"]: metro(**row) for row in _rows(METROS)}


def counties_of(place: Place) -> tuple[str, ...]:
    return metros()[place.codes[0]].counties if place.kind == "metro" else place.codes


@cache
def starter_cities() -> dict[str, Place]:
    """The 112, by name."""
    return {
        row["city"]: Place(
            row["city"], "city", tuple(row["places"].split()), (BY_FIPS[row["places"][:2]],)
        )
        for row in _rows(STARTER_CITIES)
    }


@cache
def starter_metros() -> dict[str, Place]:
    """The 100 largest of 2020, by name."""
    places = (metros()[row["code"]].place for row in _rows(STARTER_METROS))
    return {place.name: place for place in places}


@cache
def metro_of_starter_city() -> dict[str, Metro]:
    return {row["city"]: metros()[row["metro"]] for row in _rows(STARTER_CITIES)}


def metro_of_county(county: str) -> Metro | None:
    return next((metro for metro in metros().values() if county in metro.counties), None)


def metro_named(name: str) -> Metro | None:
    return next((metro for metro in metros().values() if metro.place.name == name), None)


def starter_name(name: str) -> str:
    """The name itself or, for a metro area's official title, its short name."""
    return next((metro.place.name for metro in metros().values() if metro.title == name), name)


def resolve_place(name: str, known: Collection[str]) -> str:
    """`resolve_name`, by which a metro area also answers to its official title or its first city."""
    if name not in known:
        wanted = name.strip().casefold()
        among = [metro for metro in metros().values() if metro.place.name in known]
        meant = [metro.place.name for metro in among if wanted in _other_names(metro)]
        # A city of that name comes first.
        if len(meant) == 1 and not any(
            wanted in (each.casefold(), each.casefold().rpartition(",")[0]) for each in known
        ):
            return meant[0]
    return resolve_name(name, known, "city")


def _other_names(metro: Metro) -> list[str]:
    first = metro.first_city
    return [
        name.casefold() for name in (metro.title, first, f"{first}, {metro.place.states[0].code}")
    ]
