"""Which unit each pixel's centre lies in. A group's image is then a look-up."""

from dataclasses import dataclass

import numpy as np

from segtopo.base.arrays import Floats, Ints, spread
from segtopo.base.compiled import compiled
from segtopo.base.errors import SegtopoError
from segtopo.data.city import City
from segtopo.data.outlines import EqualArea, Outlines, whole_degrees
from segtopo.topology.records import NOWHERE

PAPER_PIXELS = 250
PIXEL_METRES = 100.0
MAX_PIXELS = 25_000_000


@dataclass(frozen=True)
class Grid:
    """Square pixels in rows from the top left, in the metres of `projection`."""

    projection: EqualArea
    left: float
    top: float
    pixel: float
    shape: tuple[int, int]

    def positions(self, metres: Floats) -> Floats:
        """Columns and rows, with fractions. A pixel's centre is at a half."""
        return (metres - (self.left, self.top)) / (self.pixel, -self.pixel)


@dataclass(frozen=True, eq=False)
class Raster:
    grid: Grid
    labels: Ints  # each pixel's unit, or NOWHERE
    anchors: Ints  # for each unit, the flat number of a pixel well inside it, or NOWHERE
    boxes: Ints  # for each unit that has a pixel, its first row and column, then its last


def paper_raster(city: City) -> Raster:
    """250 pixels along the city's longer side."""
    # Measured from a point in the city, so that one across the 180th meridian has a middle too.
    near = city.outlines.points[0]
    offsets = (city.outlines.points - near + 180) % 360 - 180
    low, high = _extent(offsets)
    projection = EqualArea(*(near + (low + high) / 2).tolist())
    outlines = city.outlines.projected(projection)
    low, high = _extent(outlines.points)
    pixel = float((high - low).max() / PAPER_PIXELS)
    columns, rows = np.maximum(np.ceil((high - low) / pixel - 1e-6), 1).astype(int).tolist()
    return rasterise(outlines, Grid(projection, low[0], high[1], pixel, (rows, columns)), len(city))


def metric_raster(city: City) -> Raster:
    """100 m pixels on a lattice that does not move when a unit is added at the edge."""
    projection = EqualArea(*whole_degrees(city.centre))
    outlines = city.outlines.projected(projection)
    low, high = _extent(outlines.points / PIXEL_METRES)
    low, high = np.floor(low), np.floor(high) + 1
    if not (high - low).prod() <= MAX_PIXELS:
        width, height = (high - low) * PIXEL_METRES / 1000
        raise SegtopoError(
            f"{city.name} spans {width:,.0f} by {height:,.0f} km, and the level-set filtration "
            f"is limited to {MAX_PIXELS * (PIXEL_METRES / 1000) ** 2:,.0f} square km"
        )
    columns, rows = (high - low).astype(int).tolist()
    left, top = low[0] * PIXEL_METRES, high[1] * PIXEL_METRES
    return rasterise(
        outlines, Grid(projection, left, top, PIXEL_METRES, (rows, columns)), len(city)
    )


def rasterise(outlines: Outlines, grid: Grid, unit_count: int) -> Raster:
    """Fill each row between alternate crossings of each unit's outline."""
    rows, columns = grid.shape
    x, y = (grid.positions(outlines.points) - 0.5).T
    # Both owners of a border measure from its upper end, so they agree to the last bit.
    downward = y[outlines.start] < y[outlines.start + 1]
    upper, lower = outlines.start + ~downward, outlines.start + downward
    next_row = np.ceil(y).clip(0, rows).astype(np.int64)
    segment, offset = spread(next_row[lower] - next_row[upper])
    upper, lower, unit = upper[segment], lower[segment], outlines.unit[segment]
    row = next_row[upper] + offset
    crossing = x[upper] + (row - y[upper]) / (y[lower] - y[upper]) * (x[lower] - x[upper])
    column = np.ceil(crossing).clip(0, columns).astype(np.int64)
    keys = np.sort(unit * (rows * columns + 1) + row * columns + column)
    unit, first = np.divmod(keys[::2], rows * columns + 1)
    length = keys[1::2] - keys[::2]

    # Short spans are painted last, so a small unit drawn on top of a large one survives.
    spans = np.argsort(-length, kind="stable")[: np.count_nonzero(length)]
    unit, first, length = unit[spans], first[spans], length[spans]
    labels = np.full(rows * columns, NOWHERE, dtype=np.int32)
    _paint(labels, first, length, unit)
    boxes = np.tile([rows, columns, 0, 0], (unit_count, 1))
    np.minimum.at(boxes[:, :2], unit, np.column_stack(np.divmod(first, columns)))
    np.maximum.at(boxes[:, 2:], unit, np.column_stack(np.divmod(first + length - 1, columns)))
    anchors = np.full(unit_count, NOWHERE)
    anchors[unit[::-1]] = (first + length // 2)[::-1]
    return Raster(grid, labels.reshape(rows, columns), anchors, boxes)


@compiled
def _paint(labels: Ints, first: Ints, length: Ints, unit: Ints) -> None:
    for span in range(len(first)):
        labels[first[span] : first[span] + length[span]] = unit[span]


def _extent(points: Floats) -> tuple[Floats, Floats]:
    x, y = points.T
    return np.array([x.min(), y.min()]), np.array([x.max(), y.max()])
