"""Distances on a pixel grid, out to a short horizon."""

import numpy as np

from segtopo.base.arrays import Bools, Ints
from segtopo.base.compiled import compiled

_BLOCK = 128  # columns that are worked on, or passed over, together


@compiled
def seed_pixels(labels: Ints, seeded: Bools) -> Bools:
    """`seeded[labels]`, and false where the label is -1."""
    seeds, known = np.empty(labels.shape, dtype=np.bool_), np.zeros(len(seeded) + 1, dtype=np.bool_)
    known[1:] = seeded
    for row in range(len(labels)):
        source, target = labels[row], seeds[row]
        for column in range(len(source)):
            target[column] = known[np.uint32(source[column] + 1)]
    return seeds


@compiled
def _least(values: Ints) -> int:
    least = values[0]
    for position in range(len(values)):
        least = min(least, values[position])
    return least


@compiled
def _largest(values: Ints) -> int:
    largest = values[0]
    for position in range(len(values)):
        largest = max(largest, values[position])
    return largest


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
    best = squares[horizon:-horizon].copy()
    for row in range(0, rows, stride):
        upright, own = vertical[row], squares[horizon:]
        for column in range(columns):
            own[column] = best[column] = min(np.int16(upright[column] * upright[column]), beyond)
        for start in range(0, columns, _BLOCK):
            block = best[start : start + _BLOCK]
            # No seed to the side can be nearer than the one straight above or below.
            reach = min(horizon, _largest(upright[start : start + _BLOCK]))
            if reach == 0 or _least(squares[start : start + _BLOCK + 2 * horizon]) == beyond:
                continue
            for shift in range(horizon - reach, horizon + reach + 1):
                shifted, extra = squares[start + shift :], np.int16((shift - horizon) ** 2)
                for column in range(len(block)):
                    block[column] = min(block[column], np.int16(shifted[column] + extra))
        kept = result[row // stride]
        if stride == 1:
            for column in range(columns):
                kept[column] = best[column]
        else:
            kept[:] = best[::stride]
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
