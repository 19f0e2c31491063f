"""A city drawn flat: SVG paths, the first view, colours and tooltips."""

from typing import Any

import numpy as np
import shapely

from segtopo.base.arrays import Floats, Ints, Runs, ratio
from segtopo.data.city import City
from segtopo.data.gazetteer import Box
from segtopo.data.outlines import flattened
from segtopo.figures import palette, sentences, words
from segtopo.figures.flat_map import FlatMap, paths
from segtopo.figures.set_aside import Greyed, greyed
from segtopo.indices import classical
from segtopo.places.names import localities
from segtopo.topology.set_aside import KEPT

_OUTLYING_METRES = 10_000
_PEOPLE_IN_VIEW = 0.98
_WIDE_METRES, _FEWEST_TO_CROP = 100_000, 30


class Plan(FlatMap):
    def __init__(self, city: City) -> None:
        super().__init__(first_view(city))
        self.city, self._shapes = city, shapely.transform(city.shapes, self.steps)
        self.drawing = self._drawing()

    def outline(self, units: Ints) -> str:
        """One simple path round these units."""
        joined = shapely.union_all(shapely.make_valid(self._shapes[units]))
        return "".join(paths(shapely.simplify(shapely.get_parts(joined), 6)))

    def _drawing(self) -> dict[str, Any]:
        """All that the linked view needs to draw the city, whatever the group."""
        city = self.city
        return {
            **self.frame(),
            "paths": paths(shapely.simplify(self._shapes, 0.7)),
            "labels": self._place_labels(),
            "names": [
                words.capitalised(sentences.unit_and_place(city, unit)) for unit in range(len(city))
            ],
            "people": city.provenance.counted,
            "groups": [words.group_name(group) for group in city.groups],
            "counts": np.column_stack([city.total, city.counts]).tolist(),
            "percents": np.array([*map(city.percents, city.groups)]).T.round().astype(int).tolist(),
        }

    def _place_labels(self) -> list[list[Any]]:
        """Neighbourhoods and towns, the most populous first."""
        city, named = self.city, localities(self.city)
        units = Runs.grouped(named.of_unit, np.arange(len(city)), len(named.names))
        shown = np.argsort(-units.sums(city.total)[: named.listed], kind="stable")
        names = [words.capitalised(named.names[each]) for each in shown]
        return self.labels(names, city.middles(units, city.total)[shown])

    def share_colouring(self, group: str, grey: Greyed) -> dict[str, Any]:
        name = f"{words.group_name(group)} share"
        return self.graded(name, self.city.share(group), palette.SHARES, ["0%", "100%"], grey)

    def largest_colouring(self, grey: Greyed) -> dict[str, Any]:
        labels = [words.group_name(group) for group in self.city.groups]
        return self.classed("Largest group", self.city.counts.argmax(axis=1), labels, grey=grey)

    def graded(
        self,
        name: str,
        positions: Floats,
        colours: tuple[str, ...],
        labels: list[str],
        grey: Greyed | None = None,
    ) -> dict[str, Any]:
        """A colouring by each unit's position, from 0 to 1, along a ramp."""
        steps = np.round(np.nan_to_num(positions).clip(0, 1) * 50).astype(int)
        shades = palette.shades(colours, np.linspace(0, 1, 51))
        return _colouring(name, steps, shades, [], grey or greyed(self.city)) | {"ramp": labels}

    def classed(
        self,
        name: str,
        classes: Ints,
        labels: list[str],
        colours: tuple[str, ...] = palette.GROUPS,
        grey: Greyed | None = None,
    ) -> dict[str, Any]:
        grey = grey or greyed(self.city)
        shades = [colours[number % len(colours)] for number in range(len(labels))]
        keys = [
            (shades[number], labels[number]) for number in np.unique(classes[grey.reasons == KEPT])
        ]
        return _colouring(name, classes, shades, keys, grey)


def _colouring(
    name: str, classes: Ints, colours: list[str], keys: list[tuple[str, str]], grey: Greyed
) -> dict[str, Any]:
    """The greys follow the `shades` of the colouring's own."""
    return {
        "name": name,
        "classes": np.where(
            grey.reasons == KEPT, classes, len(colours) + grey.reasons - 1
        ).tolist(),
        "colours": [*colours, *(colour for colour, _ in grey.keys.values())],
        "shades": len(colours),
        "keys": [*keys, *(key for reason, key in grey.keys.items() if reason in grey.reasons)],
    }


def local_colourings(plan: Plan, group: str) -> list[dict[str, Any]]:
    """The local indices, as ways to colour the map."""
    city = plan.city
    quotients = classical.location_quotients(city.count(group), city.total)
    by_quotient = plan.graded(
        words.QUOTIENT,
        np.log2(quotients.clip(0.25, 4)) / 4 + 0.5,
        palette.DIVERGING,
        ["¼ or less", "4 or more"],
    )
    if classical.overlap(city.counts.T, city.total):
        return [by_quotient]
    divergence = classical.local_divergence(classical.with_the_rest(city.counts.T, city.total))
    contribution = ratio(divergence * city.total, np.array(divergence @ city.total))
    return [
        by_quotient,
        plan.graded(
            "Unlike the city's mix (divergence)",
            ratio(divergence, divergence.max()),
            palette.SHARES,
            ["0", f"{divergence.max():.1f}"],
        ),
        plan.graded(
            "Part of the city's divergence",
            ratio(contribution, contribution.max()),
            palette.SHARES,
            ["0%", f"{contribution.max():.2%}"],
        ),
    ]


def first_view(city: City) -> Box:
    """West, south, east and north of where nearly everyone lives.

    It leaves out units far from the rest, and the emptiest ones if they would shrink the map.
    A metro area or a county also loses its thinly settled edge.
    """
    bounds = shapely.bounds(city.shapes)
    boxes = np.hstack(
        [flattened(bounds[:, :2], city.centre), flattened(bounds[:, 2:], city.centre)]
    )
    people = city.total if city.total.any() else np.ones(len(city), dtype=np.int64)
    units = np.flatnonzero(people)
    for axis in (0, 1):
        units = units[np.argsort(boxes[units, axis], kind="stable")]
        gaps = boxes[units[1:], axis] - np.maximum.accumulate(boxes[units[:-1], axis + 2])
        stretch = np.cumsum(np.append(False, gaps > _OUTLYING_METRES))
        held = np.bincount(stretch, people[units])
        units = units[held[stretch] >= held.max() / 2]
    area = (boxes[units, 2:] - boxes[units, :2]).prod(axis=1)
    order = np.argsort(area / people[units], kind="stable")
    units, area = units[order], area[order]
    denser = (np.cumsum(people[units]) - people[units]) / people[units].sum()
    peopled = units[(denser < _PEOPLE_IN_VIEW) | (area <= 10 * np.median(area))]
    if (
        np.ptp(boxes[units].reshape(-1, 2), axis=0).max()
        > 1.5 * np.ptp(boxes[peopled].reshape(-1, 2), axis=0).max()
    ):
        units = peopled
    west, south, east, north = (
        float(bounds[units[pick(boxes[units, side])], side])
        for side, pick in enumerate((np.argmin, np.argmin, np.argmax, np.argmax))
    )
    is_wide = (
        city.place.kind in ("metro", "county")
        or np.ptp(boxes[units].reshape(-1, 2), axis=0).max() > _WIDE_METRES
    )
    view = west, south, east, north
    return _built_up(view, bounds, people) if is_wide and len(city) >= _FEWEST_TO_CROP else view


def _built_up(view: Box, bounds: Floats, people: Ints) -> Box:
    """The part of a view that holds the middle nine tenths of the people each way, with a margin."""
    middles = (bounds[:, :2] + bounds[:, 2:]) / 2
    low, high = np.quantile(middles, [0.05, 0.95], axis=0, weights=people, method="inverted_cdf")
    margin = 0.1 * (high - low) + np.median(bounds[:, 2:] - bounds[:, :2])
    return *np.maximum(low - margin, view[:2]).tolist(), *np.minimum(
        high + margin, view[2:]
    ).tolist()
