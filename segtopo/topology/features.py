"""A diagram's bars as places: who lives in each, and which one a unit belongs to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
import shapely

from segtopo.arrays import Floats, Ints
from segtopo.topology.diagram import Diagram

if TYPE_CHECKING:
    from segtopo.topology.level_set import Front


@dataclass(frozen=True, eq=False)
class Feature:
    """A bar on the ground. Units are places in the city, and points are longitude and latitude."""

    number: int
    dim: int
    birth: float
    death: float
    essential: bool
    birth_unit: int
    death_unit: int | None
    birth_point: Floats
    death_point: Floats | None
    core: Ints
    reach: Ints
    people: int  # in the core
    members: int  # of the group, in the core

    @property
    def heart(self) -> int:
        """The unit that names it: an enclave's peak, or a hole's lowest point."""
        return self.death_unit if self.dim == 1 and self.death_unit is not None else self.birth_unit


def features(diagram: Diagram) -> list[Feature]:
    city, kept, records = diagram.city, diagram.terrain.kept, diagram.records
    if not len(records):
        return []
    count, found = city.count(diagram.group), []
    born, died = (_points(diagram, end) for end in ("birth", "death"))
    for number, record in enumerate(records):
        dim, birth, death, essential = record.item()[:4]
        core = diagram.core(number)
        found.append(
            Feature(
                number=number,
                dim=dim,
                birth=birth,
                death=death,
                essential=essential,
                birth_unit=int(kept[record["birth_unit"]]),
                death_unit=None if essential else int(kept[record["death_unit"]]),
                birth_point=born[number],
                death_point=None if essential else died[number],
                core=core,
                reach=diagram.reach(number),
                people=int(city.total[core].sum()),
                members=int(count[core].sum()),
            )
        )
    return found


def _points(diagram: Diagram, end: str) -> Floats:
    if diagram.method.filtration == "level-set":
        return cast("Front", diagram.filtration).degrees(diagram.records[f"{end}_cell"])
    units = diagram.terrain.kept[diagram.records[f"{end}_unit"]]
    return shapely.get_coordinates(shapely.point_on_surface(diagram.city.shapes[units]))


def kilometres_per_height(diagram: Diagram) -> float:
    """What a level-set bar's ends are multiplied by to give kilometres."""
    if diagram.method.preset == "comparable":
        return 1.0
    return cast("Front", diagram.filtration).space.kilometres


def holders(found: list[Feature], units: int) -> list[list[int]]:
    """For each unit, the features that hold it, most specific first.

    Cores come before reaches, and of either the smaller comes first.
    """
    held: list[dict[int, None]] = [{} for _ in range(units)]
    for part in ("core", "reach"):
        for feature in sorted(
            found, key=lambda each: (len(getattr(each, part)), each.death - each.birth)
        ):
            for unit in getattr(feature, part).tolist():
                held[unit][feature.number] = None
    return [list(numbers) for numbers in held]


def headline(found: list[Feature]) -> int | None:
    """Of the long enclave bars, the one whose core holds most of the group."""
    enclaves = [each for each in found if each.dim == 0]
    longest = np.max([each.death - each.birth for each in enclaves], initial=0)
    long = [each for each in enclaves if 2 * (each.death - each.birth) >= longest]
    return max(long, key=lambda each: each.members).number if long else None
