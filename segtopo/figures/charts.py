"""What the plotly charts share."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go


def text(words: object) -> str:
    """Plotly reads tags, entities and `%{…}` in labels. This keeps a user's words as typed."""
    return escape(str(words), quote=False).replace("%{", "&#37;{")


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "automargin": True, **options}


def chart(traces: Sequence[dict[str, Any]], height: int = 360, **layout: Any) -> go.Figure:
    """Unvalidated, because plotly's checks cost more than the drawing. Tests run them instead."""
    base = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 12, "b": 8},
        "legend": {"orientation": "h", "y": 1.0, "yanchor": "bottom", "x": 0},
        "hovermode": "closest",
    }
    return go.Figure({"data": list(traces), "layout": base | layout}, _validate=False)


def vertical_line(x: float, colour: str, dash: str = "dot") -> dict[str, Any]:
    line = {"color": colour, "dash": dash, "width": 2}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}


def colour_scale(colours: Sequence[str]) -> list[list[Any]]:
    return [[number / (len(colours) - 1), colour] for number, colour in enumerate(colours)]
