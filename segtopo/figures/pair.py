"""Two diagrams overlaid with their optimal matching."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from segtopo.figures import palette
from segtopo.figures.charts import DIMENSION_SYMBOLS, diagram_chart, markers, text
from segtopo.figures.city_scene import marks
from segtopo.figures.scene import Scene, map_part
from segtopo.figures.set_aside import greyed
from segtopo.figures.study import Study
from segtopo.topology.methods import Method


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two. It has a study if its units are at hand."""

    label: str
    method: Method
    group: str
    bars: pd.DataFrame  # of `bar_table`, in order of number
    study: Study | None

    def sentence(self, bar: int) -> str:
        if bar < 0:
            return "Nothing here is like it, so it is matched with the diagonal."
        return f"{self.where(bar)}. {self.bars['description'][bar]}"

    def where(self, bar: int) -> str:
        return "no match" if bar < 0 else str(self.bars["name"][bar] or self.bars["feature"][bar])

    def scene(self, bar: int) -> Scene | None:
        if not self.study:
            return None
        plan, grey, marked = self.study.plan, greyed(self.study.city, self.method), None
        if bar >= 0:
            marked = marks(plan, self.study.kinds[self.bars["dim"][bar]])[
                self.bars["rank"][bar] - 1
            ]
        colours = [*palette.FEATURES, palette.SELECTED]
        return Scene.of(
            {
                "map": map_part(plan, [plan.share_colouring(self.group, grey)], grey.notes),
                "marked": marked,
                "colours": colours,
            }
        )


def matching_chart(first: Side, second: Side, pairs: pd.DataFrame, chosen: int | None) -> go.Figure:
    """The first side's dots are hollow. Lines join partners, or drop to the diagonal."""
    ends = (
        pairs[["first_birth", "first_death", "second_birth", "second_death"]]
        .to_numpy()
        .reshape(-1, 2, 2)
    )
    ends = np.where(np.isnan(ends), np.nanmean(ends, axis=(1, 2), keepdims=True), ends)

    def lines(rows: np.ndarray, colour: str, width: int) -> dict[str, object]:
        x, y = np.pad(rows, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
        return markers(
            x,
            y,
            {},
            mode="lines",
            line={"color": colour, "width": width},
            hoverinfo="skip",
            showlegend=False,
        )

    traces = [lines(ends, "rgba(138,147,160,0.6)", 1)]
    if chosen is not None:
        traces.append(lines(ends[[chosen]], palette.SELECTED, 4))
    for number, side in enumerate((first, second)):
        own = palette.FEATURES[number]
        marker = {
            "color": own,
            "symbol": [
                DIMENSION_SYMBOLS[dim] + "-open" * (number == 0) for dim in side.bars["dim"]
            ],
            "size": 9,
        }
        notes = [text(side.where(bar)) for bar in range(len(side.bars))]
        traces.append(
            markers(
                side.bars["birth"],
                side.bars["death"],
                marker,
                text=notes,
                hoverinfo="text",
                showlegend=False,
            )
        )
        traces.append(
            markers(
                [None],
                [None],
                {"color": own, "symbol": "circle" + "-open" * (number == 0), "size": 9},
                name=text(side.label),
            )
        )
    return diagram_chart(traces, first.method, height=440)
