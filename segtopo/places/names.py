"""Names for units, and for sets of them. A name is a location, not what residents call an area."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import shapely

from segtopo.base import text
from segtopo.base.arrays import Floats, Ints, Runs
from segtopo.base.compiled import compiled
from segtopo.data import gazetteer
from segtopo.data.city import City
from segtopo.data.outlines import flattened
from segtopo.data.states import STATES

_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)
# A town this large is named by its parts, as "northern Tulsa".
_LARGE_TOWN = 150_000
# A town with this much of a place's people is the place itself, and may name any of its units.
_MOST_OF_A_PLACE = 0.75
# A town whose neighbourhoods already name this much of its people names no more.
_COVERED = 0.85
_CENTRAL_METRES_PER_ROOT_PERSON = 3.0
# A second or third place joins a name if it holds this much beside the first.
_WORTH_NAMING = 0.2
_LONGEST_THREE = 50  # characters
_MOST_OF_AN_AREA = 0.8
_PART_OF_TOWN = re.compile(r"([a-z-]+ern|central) (.+)")
_MERE_NUMBER = re.compile(r"(census )?(tract|block( group)?)\b.*|[\d\W]*", re.I)


@dataclass(frozen=True, eq=False)
class Localities:
    """Unit `u` lies in, or near, `names[of_unit[u]]`."""

    names: list[str]
    of_unit: Ints
    outlined: int  # The first this many are neighbourhoods,
    listed: int  # and up to here they are towns. The rest are directions or the units' own names.

    def where(self, unit: int) -> str:
        """Such as "in Austin" or "in or near Cicero", or nothing for a unit with no listed place."""
        number = self.of_unit[unit]
        if number >= self.listed:
            return ""
        return f"{'in' if number < self.outlined else 'in or near'} {self.names[number]}"

    def name_each(self, units: Runs, amounts: Ints | Floats, most: int = 3) -> list[str]:
        """For each list of units, the localities that hold most of the amounts, one to a value.

        Where much of it lies elsewhere, the name starts with "around".
        """
        keys, key = np.unique(
            units.owner * len(self.names) + self.of_unit[units.values], return_inverse=True
        )
        held = np.bincount(key, amounts, len(keys))
        owner, locality = np.divmod(keys, len(self.names))
        order, first = np.lexsort((-held, owner)), np.searchsorted(owner, owner)
        early = np.arange(len(keys)) - first < most
        chosen = order[early & (held[order] >= _WORTH_NAMING * held[order[first]])]
        parts: list[dict[str, float]] = [{} for _ in range(units.count)]
        for each, number, amount in zip(
            *(row[chosen].tolist() for row in (owner, locality, held)), strict=True
        ):
            name, before = self.names[number], parts[each]
            if len(before) < 2 or len(name) + sum(map(len, before)) <= _LONGEST_THREE:
                before[name] = amount
        wholes = np.bincount(owner, held, units.count).tolist()
        return [
            ("around " if sum(names.values()) < _MOST_OF_AN_AREA * whole else "")
            + _listed(list(names))
            for names, whole in zip(parts, wholes, strict=True)
        ]


def _listed(names: list[str]) -> str:
    parts = [part for name in names if (part := _PART_OF_TOWN.fullmatch(name))]
    if len(parts) == len(names) and len({part[2] for part in parts}) == 1:
        names = [*(part[1] for part in parts[:-1]), names[-1]]
    return text.listed(names)


_found: WeakKeyDictionary[City, Localities] = WeakKeyDictionary()


def localities(city: City) -> Localities:
    """For each unit: its neighbourhood, or else its town, its own name or its direction."""
    if city not in _found:
        _found[city] = _localities(city)
    return _found[city]


def _localities(city: City) -> Localities:
    bounds = shapely.bounds(city.shapes)
    box = (*bounds[:, :2].min(axis=0), *bounds[:, 2:].max(axis=0))
    units, listed = shapely.STRtree(city.shapes), gazetteer.neighbourhoods_in(box)
    neighbourhood = _neighbourhoods(city, units, listed)
    names, cities = (np.append(listed[column], "")[neighbourhood] for column in ("name", "city"))
    known = dict.fromkeys(names[names != ""].tolist())
    outlined, offsets = len(known), flattened(city.centroids, city.centre)
    if len(rest := np.flatnonzero(names == "")):
        names[rest] = _towns(city, units, gazetteer.towns_in(box), cities, rest)
        known |= dict.fromkeys(names[names != ""].tolist())
    if len(rest := np.flatnonzero(names == "")):
        near = np.quantile(np.hypot(*offsets.T), 0.15)
        for unit, way in zip(rest.tolist(), _directions(offsets[rest], near), strict=True):
            own = city.unit_names[unit]
            has_name = own != city.geoids[unit] and not _MERE_NUMBER.fullmatch(own)
            names[unit] = own if has_name else f"the {way or 'centre'}"
    numbers = {name: number for number, name in enumerate(known | dict.fromkeys(names.tolist()))}
    of_unit = np.array([numbers[name] for name in names.tolist()])
    return Localities(list(numbers), of_unit, outlined, len(known))


def _neighbourhoods(city: City, units: shapely.STRtree, listed: gazetteer.Columns) -> Ints:
    """The smallest that holds each unit's centroid, or else the largest whose middle it holds, or -1."""
    found, shapes = np.full(len(city), -1), gazetteer.outlines(listed)
    around, unit = units.query(shapes)
    inside = shapely.contains_xy(shapes[around], *city.centroids[unit].T)
    found[unit[inside][::-1]] = around[inside][::-1]
    around, unit = around[found[unit] < 0], unit[found[unit] < 0]
    inside = shapely.contains_xy(city.shapes[unit], listed["lon"][around], listed["lat"][around])
    found[unit[inside]] = around[inside]
    return found


def _towns(
    city: City, units: shapely.STRtree, towns: gazetteer.Columns, cities: np.ndarray, wanted: Ints
) -> list[str]:
    """The wanted units' towns, or nothing. `cities` are those of the units' neighbourhoods.

    Only a town whose point lies in the place counts, so that no suburb names a city's edge.
    """
    degrees = np.column_stack([towns["lon"], towns["lat"]])
    inside = np.unique(units.query(shapely.points(degrees), "intersects")[0])
    if not len(inside):
        return [""] * len(wanted)
    name, state, people = (towns[column][inside] for column in ("name", "state", "people"))
    points, centroids = (flattened(each, city.centre) for each in (degrees[inside], city.centroids))
    number, distinct = pd.factorize(cities)
    outlined = dict(zip(distinct.tolist(), np.bincount(number, city.total).tolist(), strict=True))
    named = np.array([outlined.get(f"{a}, {b}", 0) for a, b in zip(name, state, strict=True)])
    whole, large = people >= _MOST_OF_A_PLACE * city.total.sum(), people >= _LARGE_TOWN
    room = np.select([whole, named >= _COVERED * people, large], [np.inf, 0, people], 2 * people)
    if whole.any() and city.place.kind not in ("metro", "county"):
        # In one city, another town's point is on a shared tract, and its people are not counted.
        room[~whole] /= 8
    if city.unit_kind == "unit":
        unit_states, town_states = np.zeros(len(city), "U2"), np.zeros(len(name), "U2")
    else:
        unit_states = city.geoids.astype("U2")
        town_states = np.array([STATES[code].fips for code in state], "U2")
    town = _nearest_towns(
        centroids,
        city.total.astype(float),
        unit_states.view(np.int64),
        points,
        people.astype(float),
        room,
        town_states.view(np.int64),
    )[wanted]
    ways = _directions(
        centroids[wanted] - points[town], _CENTRAL_METRES_PER_ROOT_PERSON * np.sqrt(people[town])
    )
    names, in_parts = [*name, ""], [*(whole | large), False]
    return [
        f"{way + 'ern' if way else 'central'} {names[each]}" if in_parts[each] else names[each]
        for each, way in zip(town.tolist(), ways, strict=True)
    ]


@compiled
def _nearest_towns(
    units: Floats,
    residents: Floats,
    unit_states: Ints,
    towns: Floats,
    people: Floats,
    room: Floats,
    states: Ints,
) -> Ints:
    """For each unit, the town of its state that is nearest for its size, or -1.

    A town is only a point, so it reaches as far as it takes to hold `room` residents.
    """
    nearest, least = np.full(len(units), -1), np.full(len(units), np.inf)
    ring_metres, rings = 100.0, 1000
    for town in np.flatnonzero(room):
        away = np.sqrt((units[:, 0] - towns[town, 0]) ** 2 + (units[:, 1] - towns[town, 1]) ** 2)
        held, pull = np.zeros(rings + 1), people[town] ** 0.4
        for unit in range(len(units)):
            if unit_states[unit] == states[town]:
                held[min(int(away[unit] / ring_metres), rings)] += residents[unit]
        reach = (np.searchsorted(np.cumsum(held), room[town]) + 1) * ring_metres
        for unit in range(len(units)):
            in_reach = unit_states[unit] == states[town] and away[unit] < reach
            if in_reach and away[unit] < least[unit] * pull:
                nearest[unit], least[unit] = town, away[unit] / pull
    return nearest


def _directions(offsets: Floats, near: float | Floats) -> list[str]:
    """The nearest of eight points of the compass, or nothing for an offset that is `near`."""
    eighth = np.round(np.arctan2(offsets[:, 1], offsets[:, 0]) / (np.pi / 4)).astype(int) % 8
    return np.where(np.hypot(*offsets.T) <= near, "", np.array(_COMPASS)[eighth]).tolist()
