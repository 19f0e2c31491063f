"""Distances on a pixel grid, out to a short horizon."""

import numpy as np

from segtopo.base.arrays import Bools, Ints
from segtopo.base.compiled import compiled


@compiled
def squared_distances(seeds: Bools, horizon: int, stride: int) -> Ints:
    """The exact Euclidean distance transform, squared, at every `stride`-th row and column.

    Anything beyond `horizon` pixels is reported as `horizon² + 1`. Stopping there and skipping
    rows makes this many times faster than SciPy's transform.
    """
    rows, columns = seeds.shape
    beyond = np.int16(horizon * horizon + 1)
    vertical = np.full((rows, columns), horizon + 1, dtype=np.int16)
    for row in range(rows):
        here, previous, seeded = vertical[row], vertical[max(row - 1, 0)], seeds[row]
        for column in range(columns):
            here[column] = 0 if seeded[column] else min(previous[column] + 1, horizon + 1)
    for row in range(rows - 2, -1, -1):
        here, previous = vertical[row], vertical[row + 1]
        for column in range(columns):
            here[column] = min(here[column], previous[column] + 1)

    result = np.empty((-(-rows // stride), -(-columns // stride)), dtype=np.int16)
    squares = np.full(columns + 2 * horizon, beyond, dtype=np.int16)
    best = np.empty(columns, dtype=np.int16)
    for row in range(0, rows, stride):
        for column in range(columns):
            squares[horizon + column] = vertical[row, column] ** 2
            best[column] = beyond
        for shift in range(2 * horizon + 1):
            shifted, extra = squares[shift:], np.int16((shift - horizon) ** 2)
            for column in range(columns):
                best[column] = min(best[column], np.int16(shifted[column] + extra))
        for column in range(result.shape[1]):
            result[row // stride, column] = best[column * stride]
    return result


@compiled
def nearest_labels(labels: Ints, rows: Ints, columns: Ints, horizon: int) -> Ints:
    """For each pixel, the closest label of 0 or more within `horizon`; the lowest in a tie."""
    nearest = np.empty(len(rows), dtype=np.int32)
    for point in range(len(rows)):
        row, column = rows[point], columns[point]
        best, label = 2 * horizon * horizon + 1, -1
        reach = 0 if labels[row, column] >= 0 else horizon
        for y in range(max(row - reach, 0), min(row + reach + 1, labels.shape[0])):
            for x in range(max(column - reach, 0), min(column + reach + 1, labels.shape[1])):
                squared = (y - row) ** 2 + (x - column) ** 2
                if labels[y, x] >= 0 and (squared, labels[y, x]) < (best, label):
                    best, label = squared, labels[y, x]
        nearest[point] = label
    return nearest
