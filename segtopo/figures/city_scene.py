"""The scene of a city whose units are at hand: bars, cores and dividing lines on one map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import shapely

from segtopo.figures import sentences, words
from segtopo.figures.barcode import STEPS, Axis, barcode, step_of
from segtopo.figures.city_plan import Plan, local_colourings
from segtopo.figures.flat_map import paths
from segtopo.figures.scene import Scene, map_part
from segtopo.figures.set_aside import greyed
from segtopo.figures.sketch_words import kilometres
from segtopo.places.features import Features
from segtopo.places.lines import Lines
from segtopo.topology.records import NOWHERE

LINES_SHOWN = 20
_NOISE = " Small counts alone could make or erase this bar."


def city_scene(
    kinds: Sequence[Features],
    table: pd.DataFrame,
    lines: Lines,
    plan: Plan,
    caption: str,
    noisy: Sequence[bool] | None,
) -> Scene:
    diagram = kinds[0].diagram
    city, method, group = diagram.city, diagram.method, diagram.group
    axis = Axis(method, group, diagram.kilometres_per_unit if len(diagram) else None)
    content = barcode(table, axis, city.name, city.provenance.counted, caption)
    for features in kinds:
        for number, marked in zip(features.numbers.tolist(), marks(plan, features), strict=True):
            drawn = content["bars"][number]
            drawn |= marked | {"noisy": bool(noisy and noisy[number])}
            drawn["sentence"] += _NOISE if drawn["noisy"] else ""
    grey = greyed(city, method)
    colourings = [plan.share_colouring(group, grey), plan.largest_colouring(grey)]
    content["map"] = map_part(plan, colourings + local_colourings(plan, group), grey.notes)
    content["map"] |= {"holders": holders(kinds), "group": city.groups.index(group)}
    if len(diagram) and axis.kilometres and (front := diagram.front):
        content["map"]["front"] = plan.outline(diagram.prepared.kept[front.seeded])
        widest = 2000 * axis.kilometres / plan.metres_per_step
        content["map"]["widths"] = np.linspace(0, widest, STEPS + 1).tolist()
    elif len(diagram):
        entries, kept = np.full(len(city), STEPS), diagram.prepared.kept
        entries[kept] = step_of(diagram.filtration.unit_heights(len(kept)) / method.cap)
        content["map"]["entries"] = entries.tolist()
    return Scene.of(content | _lines_part(plan, lines))


def holders(kinds: Sequence[Features]) -> list[list[int]]:
    """For each unit, the bars whose cores hold it, smallest core first."""
    held: list[list[int]] = [[] for _ in range(len(kinds[0].diagram.city))]
    cores = [
        (features.cores[each], number)
        for features in kinds
        for each, number in enumerate(features.numbers.tolist())
    ]
    for units, number in sorted(cores, key=lambda core: len(core[0])):
        for unit in units.tolist():
            held[unit].append(number)
    return held


def marks(plan: Plan, features: Features) -> list[dict[str, Any]]:
    """For each: its core, its reach, and the points at which it appears and ends."""
    diagram, records = features.diagram, features.records
    if len(features) and (front := diagram.front):
        ends = [front.degrees(records[f"{end}_cell"]) for end in ("birth", "death")]
    else:
        units = [diagram.prepared.kept[records[f"{end}_unit"]] for end in ("birth", "death")]
        units[features.dim] = features.hearts
        ends = [
            shapely.get_coordinates(shapely.point_on_surface(plan.city.shapes[each]))
            for each in units
        ]
    births, deaths = (plan.steps(each).round().tolist() for each in ends)
    reaches = diagram.positions(features.numbers, "reach")
    return [
        {
            "core": features.cores[each].tolist(),
            "reach": reaches[each].tolist(),
            "ends": [births[each]] if essential else [births[each], deaths[each]],
        }
        for each, essential in enumerate(records["essential"].tolist())
    ]


def _lines_part(plan: Plan, lines: Lines) -> dict[str, Any]:
    drawn = paths(shapely.transform(lines.shapes()[:LINES_SHOWN], plan.steps))
    said, bounded = sentences.explain_lines(lines), lines.bounded[0]
    group = words.group_name(lines.enclaves.diagram.group)
    steps = f"the {group} share steps by {lines.step:g} points or more"
    if not len(lines):
        heading = f"No dividing line: there is no border, between counted {plan.city.unit_kind}s, where {steps}."
    elif len(lines) > LINES_SHOWN:
        heading = f"Dividing lines, where {steps}: the heaviest {LINES_SHOWN} of {len(lines):,}"
    else:
        heading = f"Dividing lines, where {steps}"
    return {
        "linesHeading": heading,
        "lineColumns": [
            "Line",
            "Higher side / lower side",
            "Length",
            "Higher share",
            "Lower share",
            "Weight",
            "Bounds",
        ],
        "lines": [
            {
                "path": path,
                "thickness": round(float(np.sqrt(lines.weights[each] / lines.weights[0])), 2),
                "title": f"Dividing line {each + 1}",
                "sentence": said[each],
                "cells": [
                    f"Line {each + 1}",
                    lines.names[each],
                    kilometres(lines.km[each]),
                    f"{lines.high_shares[each]:.0f}%",
                    f"{lines.low_shares[each]:.0f}%",
                    f"{lines.weights[each]:,.0f}",
                    "" if bounded[each] == NOWHERE else f"Enclave {bounded[each] + 1}",
                ],
            }
            for each, path in enumerate(drawn)
        ],
    }
