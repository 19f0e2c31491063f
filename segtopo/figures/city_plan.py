"""A city drawn flat: SVG paths, the first view, colours and tooltips."""

from typing import Any

import numpy as np
import shapely

from segtopo.base.arrays import Floats, Ints, Shapes, ratio
from segtopo.data.city import City
from segtopo.data.outlines import flattened
from segtopo.figures import palette, sentences, words
from segtopo.figures.set_aside import Greyed, greyed
from segtopo.indices import classical
from segtopo.topology.set_aside import KEPT

_STEPS_ACROSS = 6000
_OUTLYING_METRES = 10_000
_PEOPLE_IN_VIEW = 0.98
_WIDE_METRES, _FEWEST_TO_CROP = 100_000, 30

View = tuple[float, float, float, float]  # west, south, east, north


class Plan:
    """Coordinates are whole steps right and down from the top left of the first view."""

    def __init__(self, city: City) -> None:
        self.city = city
        west, south, east, north = first_view(city)
        self._origin = (west, (south + north) / 2)
        (_, bottom), (width, top) = flattened(
            np.array([[west, south], [east, north]]), self._origin
        )
        self._top = top
        self.metres_per_step = float(max(width, top - bottom) / _STEPS_ACROSS)
        self.size = [round(side / self.metres_per_step) for side in (width, top - bottom)]
        self._shapes = shapely.transform(city.shapes, self.steps)
        self.drawing = self._drawing()

    def steps(self, degrees: Floats) -> Floats:
        return (flattened(degrees, self._origin) - (0, self._top)) * (1, -1) / self.metres_per_step

    def outline(self, units: Ints) -> str:
        """One simple path round these units."""
        joined = shapely.union_all(shapely.make_valid(self._shapes[units]))
        return "".join(_paths(shapely.simplify(shapely.get_parts(joined), 6)))

    def _drawing(self) -> dict[str, Any]:
        """All that the linked view needs to draw the city, whatever the group."""
        city = self.city
        return {
            "size": self.size,
            "paths": _paths(shapely.simplify(self._shapes, 0.7)),
            "scales": [
                [
                    metres / self.metres_per_step,
                    f"{metres / 1000:g} km" if metres >= 1000 else f"{metres} m",
                ]
                for power in range(7)
                for metres in (10**power, 2 * 10**power, 5 * 10**power)
            ],
            "names": [
                words.capitalised(sentences.unit_name(city, unit)) for unit in range(len(city))
            ],
            "people": city.provenance.counted,
            "groups": [words.group_name(group) for group in city.groups],
            "counts": np.column_stack([city.total, city.counts]).tolist(),
            "percents": ratio(100 * city.counts, city.total[:, None]).round().astype(int).tolist(),
        }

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


def first_view(city: City) -> View:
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


def _built_up(view: View, bounds: Floats, people: Ints) -> View:
    """The part of a view that holds the middle nine tenths of the people each way, with a margin."""
    middles = (bounds[:, :2] + bounds[:, 2:]) / 2
    low, high = np.quantile(middles, [0.05, 0.95], axis=0, weights=people, method="inverted_cdf")
    margin = 0.1 * (high - low) + np.median(bounds[:, 2:] - bounds[:, :2])
    return *np.maximum(low - margin, view[:2]).tolist(), *np.minimum(
        high + margin, view[2:]
    ).tolist()


def _paths(shapes: Shapes) -> list[str]:
    parts, shape_of_part = shapely.get_parts(shapes, return_index=True)
    rings, part_of_ring = shapely.get_rings(parts, return_index=True)
    points = shapely.get_coordinates(rings).round().astype(np.int64)
    ends = np.cumsum(shapely.get_num_coordinates(rings)).tolist()
    moves = list(map(str, np.diff(points, axis=0).ravel().tolist()))
    paths = [""] * len(shapes)
    for shape, start, end in zip(
        shape_of_part[part_of_ring].tolist(), [0, *ends], ends, strict=False
    ):
        line = " ".join(moves[2 * start : 2 * end - 4]).replace(" -", "-")
        paths[shape] += f"M{points[start, 0]} {points[start, 1]}l{line}z"
    return paths
