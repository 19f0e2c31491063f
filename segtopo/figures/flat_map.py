"""A view of the ground in whole steps, and shapes in it as SVG paths."""

from typing import Any

import numpy as np
import shapely

from segtopo.base.arrays import Floats, Shapes
from segtopo.data.gazetteer import Box
from segtopo.data.outlines import flattened

_STEPS_ACROSS = 6000


class FlatMap:
    """Coordinates are whole steps right and down from the top left of the first view."""

    def __init__(self, view: Box) -> None:
        west, south, east, north = view
        self._origin = (west, (south + north) / 2)
        (_, bottom), (width, top) = flattened(
            np.array([[west, south], [east, north]]), self._origin
        )
        self._top = top
        self.metres_per_step = float(max(width, top - bottom) / _STEPS_ACROSS)
        self.size = [round(side / self.metres_per_step) for side in (width, top - bottom)]

    def steps(self, degrees: Floats) -> Floats:
        return (flattened(degrees, self._origin) - (0, self._top)) * (1, -1) / self.metres_per_step

    def frame(self) -> dict[str, Any]:
        """Its size, and the lengths that a scale bar may have."""
        lengths = [each * 10**power for power in range(7) for each in (1, 2, 5)]
        return {
            "size": self.size,
            "scales": [
                [
                    metres / self.metres_per_step,
                    f"{metres / 1000:g} km" if metres >= 1000 else f"{metres} m",
                ]
                for metres in lengths
            ],
        }

    def labels(self, names: list[str], degrees: Floats) -> list[list[Any]]:
        """Rows of x, y and text. The view shows as many as fit, from the first."""
        points = self.steps(degrees).round().tolist()
        return [[*point, name] for point, name in zip(points, names, strict=True)]


def paths(shapes: Shapes) -> list[str]:
    """Of polygons or of lines, in steps."""
    lines, shape_of_line = shapely.get_parts(shapes, return_index=True)
    if closed := bool((shapely.get_dimensions(lines) == 2).any()):
        lines, part = shapely.get_rings(lines, return_index=True)
        shape_of_line = shape_of_line[part]
    points = shapely.get_coordinates(lines).round().astype(np.int64)
    ends = np.cumsum(shapely.get_num_coordinates(lines)).tolist()
    moves = list(map(str, np.diff(points, axis=0).ravel().tolist()))
    found, (unsaid, ending) = [""] * len(shapes), (4, "z") if closed else (2, "")
    for shape, start, end in zip(shape_of_line.tolist(), [0, *ends], ends, strict=False):
        line = " ".join(moves[2 * start : 2 * end - unsaid]).replace(" -", "-")
        found[shape] += f"M{points[start, 0]} {points[start, 1]}l{line}{ending}"
    return found
