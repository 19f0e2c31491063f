"""Everything that the linked view draws, worked out here so that its JavaScript only draws.

Positions along a barcode run from 0 to 1, and the threshold moves in `STEPS` equal steps.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from segtopo.base.arrays import Floats
from segtopo.compare.images import persistence_image
from segtopo.figures import palette, sentences, words
from segtopo.figures.city_plan import Plan
from segtopo.figures.image_grid import image_key, image_row
from segtopo.figures.set_aside import greyed
from segtopo.places.enclaves import holders
from segtopo.topology.diagram import Bar, Diagram
from segtopo.topology.methods import Method

STEPS = 100
_BARS_AT_FIRST = 32
_NOISE = " Small counts alone could make or erase this bar."


@dataclass(frozen=True)
class Scene:
    text: str  # JSON
    digest: str
    bars: int

    @classmethod
    def of(cls, content: dict[str, Any]) -> "Scene":
        text = json.dumps(content, separators=(",", ":"), allow_nan=False)
        return cls(text, hashlib.sha256(text.encode()).hexdigest(), len(content.get("bars", ())))


@dataclass(frozen=True)
class _Axis:
    """Turns a position along the barcode into a share or a distance."""

    method: Method
    group: str
    kilometres: float | None  # at the far end, if known

    @property
    def by_distance(self) -> bool:
        return self.method.recipe.by_distance

    def length(self, fraction: float) -> str:
        if not self.by_distance:
            return words.counted(round(100 * fraction), "point")
        if self.kilometres is None:
            return f"{fraction * self.method.cap:.3g} px"
        return f"{fraction * self.kilometres:.{1 if self.kilometres > 2 else 2}f} km"

    def value(self, fraction: float) -> str:
        return self.length(fraction) if self.by_distance else f"{1 - fraction:.0%}"

    def threshold(self, fraction: float) -> str:
        if self.by_distance:
            return f"Within {self.value(fraction)} of a majority area"
        return f"At least {self.value(fraction)} {self.group}"

    @property
    def title(self) -> str:
        return (
            "Distance from the majority areas"
            if self.by_distance
            else f"{self.group} share, falling"
        )


def _known_kilometres(method: Method) -> float | None:
    return method.cap if method.recipe.in_kilometres else None


def atlas_scene(bars: pd.DataFrame, method: Method, city: str, group: str, caption: str) -> Scene:
    """The barcode, diagram and images of a city whose units are not at hand."""
    content = _barcode(
        bars,
        _Axis(method, words.group_name(group), _known_kilometres(method)),
        city,
        group,
        caption,
    )
    for drawn, bar in zip(content["bars"], bars.itertuples(index=False), strict=True):
        drawn["sentence"] = sentences.explain_unplaced(method, group, *bar)
    return Scene.of(content)


def city_scene(
    diagram: Diagram,
    found: list[Bar],
    plan: Plan,
    caption: str = "",
    noisy: Sequence[bool] | None = None,
    colourings: Sequence[dict[str, Any]] = (),
) -> Scene:
    city, method, group = diagram.city, diagram.method, diagram.group
    scale = diagram.kilometres_per_unit if found else None
    kilometres = method.cap * scale if scale else _known_kilometres(method)
    axis = _Axis(method, words.group_name(group), kilometres)
    content = _barcode(diagram.table(), axis, city.name, group, caption)
    content["columns"] += [
        "Where",
        f"{city.unit_kind.capitalize()}s",
        city.provenance.counted.capitalize(),
        f"{axis.group} share",
    ]
    for drawn, bar in zip(content["bars"], found, strict=True):
        doubtful = noisy is not None and bool(noisy[bar.number])
        drawn |= {
            "sentence": sentences.explain(diagram, bar) + (_NOISE if doubtful else ""),
            "noisy": doubtful,
            **marks(plan, bar),
        }
        share = f"{bar.members / bar.people:.0%}" if bar.people else ""
        drawn["cells"] += [
            plan.drawing["names"][bar.heart_position],
            f"{len(bar.core_positions):,}",
            f"{bar.people:,}",
            share,
        ]
    grey = greyed(city, method)
    own = [plan.share_colouring(group, grey), plan.largest_colouring(grey)]
    content["map"] = map_part(plan, [*own, *colourings], grey.notes)
    content["map"]["holders"] = holders(found, len(city))
    if found and kilometres and (front := diagram.front):
        content["map"]["front"] = plan.outline(diagram.prepared.kept[front.seeded])
        content["map"]["widths"] = np.linspace(
            0, 2000 * kilometres / plan.metres_per_step, STEPS + 1
        ).tolist()
    elif found:
        entries = np.full(len(city), STEPS)
        entries[diagram.prepared.kept] = _step(
            diagram.filtration.unit_heights(len(diagram.prepared.kept)) / method.cap
        )
        content["map"]["entries"] = entries.tolist()
    return Scene.of(content)


def marks(plan: Plan, bar: Bar) -> dict[str, Any]:
    ends = [point for point in (bar.birth_point, bar.death_point) if point is not None]
    return {
        "core": bar.core_positions.tolist(),
        "reach": bar.reach_positions.tolist(),
        "ends": plan.steps(np.array(ends)).round().tolist(),
    }


def map_part(
    plan: Plan, colourings: Sequence[dict[str, Any]], notes: Mapping[int, str] | None = None
) -> dict[str, Any]:
    return {
        **plan.drawing,
        "id": plan.city.fingerprint,
        "city": plan.city.name,
        "colourings": list(colourings),
        "notes": notes or {},
    }


def _step(fractions: Floats) -> np.ndarray:
    """The first step at or past each position."""
    return np.ceil(fractions * STEPS - 1e-9).astype(int)


def _barcode(
    bars: pd.DataFrame, axis: _Axis, city: str, group: str, caption: str
) -> dict[str, Any]:
    method = axis.method
    dim, essential = bars["dim"].to_numpy(), bars["essential"].to_numpy()
    points = bars[["birth", "death"]].to_numpy()
    birth, death = (points / method.cap).T
    steps = np.arange(STEPS + 1)
    alive = (_step(birth) <= steps[:, None]) & ((steps[:, None] < _step(death)) | essential)
    kinds = list(zip(method.dims, ("enclave", "hole"), strict=False))
    lengths = np.floor((death - birth) * STEPS + 1e-9).astype(int)
    crowded = np.sort(lengths)[::-1][_BARS_AT_FIRST:]
    images = np.array([[persistence_image(points[dim == each], method) for each in method.dims]])
    return {
        "axis": axis.title,
        "ticks": [[fraction, axis.value(fraction)] for fraction in np.linspace(0, 1, 6).tolist()],
        "kinds": list(words.DIMENSIONS[: len(kinds)]),
        "colours": [*palette.FEATURES, palette.SELECTED],
        "columns": ["Feature", "Appears at", "Ends at", "Length"],
        "bars": [
            {
                "dim": int(dim[bar]),
                "birth": round(birth[bar], 4),
                "death": round(death[bar], 4),
                "essential": bool(essential[bar]),
                "length": int(lengths[bar]),
                "cells": [
                    f"{kinds[dim[bar]][1].capitalize()} {1 + bar - int(np.searchsorted(dim, dim[bar]))}",
                    axis.value(birth[bar]),
                    "never" if essential[bar] else axis.value(death[bar]),
                    axis.length(death[bar] - birth[bar]),
                ],
            }
            for bar in range(len(bars))
        ],
        "thresholds": [
            f"{axis.threshold(step / STEPS)}: "
            + ", ".join(
                words.counted(int(alive[step, dim == each].sum()), name) for each, name in kinds
            )
            for step in steps
        ],
        "folds": [
            f"{words.counted(int((lengths < step).sum()), 'bar')} under "
            f"{axis.length(step / STEPS)} folded away"
            if step
            else "No bars folded away"
            for step in steps
        ],
        "fold": int(min(crowded[0] + 1, STEPS)) if len(crowded) else 0,
        "images": image_row(np.sqrt(images), city, [group], method, np.sqrt(images.max())),
        "imageKey": image_key(method),
        "hint": f"{words.features(method)} Click a bar to see one. Longer bars stand out more."
        if len(bars)
        else sentences.no_features(method, group),
        "caption": caption,
    }
