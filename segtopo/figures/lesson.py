"""What the Learn page shows of a painted city."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from segtopo.figures import palette, words
from segtopo.figures.city_plan import Plan
from segtopo.figures.scene import Scene, bars_scene, map_part
from segtopo.indices.classical import dissimilarity
from segtopo.sources import invented
from segtopo.topology.diagram import diagrams
from segtopo.topology.traits import TRAITS, city_traits


class Lesson(NamedTuple):
    grid: Scene
    score: str
    barcodes: dict[str, tuple[str, Scene]]  # for each group, what it has and its bars
    traits: pd.DataFrame  # by group


def lesson(painting: str) -> Lesson:
    city, (green, violet) = invented.grid_city(painting), invented.GROUPS
    plan, colours = Plan(city), (palette.GROUPS[2], palette.NEUTRAL, "#8fdcae")
    cells = np.array([int(digit) for digit in painting])
    colouring = plan.classed(
        "Who lives here", cells, [f"All {violet}", "Half and half", f"All {green}"], colours
    )
    score, barcodes = float(dissimilarity(city.count(green), city.count(violet))), {}
    for group, diagram in diagrams(city).items():
        enclaves, holes = (len(diagram.points(dim)) for dim in (0, 1))
        scene = bars_scene(diagram.table(), diagram.method, city.name, group)
        barcodes[group] = (
            f"{words.counted(enclaves, 'enclave')} and {words.counted(holes, 'hole')}",
            scene,
        )
    grid = Scene.of({"map": map_part(plan, [colouring]) | {"labels": []}})
    traits = pd.DataFrame(city_traits(diagram.prepared), list(city.groups), list(TRAITS))
    return Lesson(grid, "not defined" if np.isnan(score) else f"{score:.0f}", barcodes, traits)
