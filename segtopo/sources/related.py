"""A city's metro area, and a metro area's cities."""

from typing import TYPE_CHECKING

import pandas as pd

from segtopo.data import areas

if TYPE_CHECKING:
    from segtopo.data.city import City


def metro_around(name: str, units: "City | None" = None) -> areas.Metro | None:
    """The metro area that a city or county lies in. Any but the 112 is told by its units' ids."""
    if name in areas.starter_cities():
        return areas.metro_of_starter_city()[name]
    if units is None or units.place.kind == "metro" or units.unit_kind == "unit":
        return None
    people = pd.Series(units.total).groupby([geoid[:5] for geoid in units.geoids]).sum()
    metro = areas.metro_of_county(people.idxmax())
    return None if metro and metro.title == name else metro


def cities_within(name: str) -> list[str]:
    """Those of the 112 that lie in a metro area, the one that it is named for first."""
    metros = areas.metro_of_starter_city()
    cities = [city for city, metro in metros.items() if metro.place.name == name]
    return sorted(cities, key=lambda city: not city.startswith(metros[city].first_city))


def counterpart(name: str) -> str | None:
    """Where a switch between cities and metro areas leads from this place."""
    metro = metro_around(name)
    if metro and metro.place.name in areas.starter_metros():
        return metro.place.name
    return next(iter(cities_within(name)), None)
