"""Array types and the few array helpers that several modules share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Shapes = NDArray[np.object_]


def spread(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each place's run, and its position in the run.

    >>> spread(np.array([2, 0, 3]))
    (array([0, 0, 2, 2, 2]), array([0, 1, 0, 1, 2]))
    """
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


def ratio(top: Ints | Floats, bottom: Ints | Floats, where_zero: float = 0.0) -> Floats:
    """`top / bottom`, and `where_zero` wherever `bottom` is 0."""
    shape = np.broadcast_shapes(np.shape(top), np.shape(bottom))
    return np.divide(top, bottom, out=np.full(shape, where_zero), where=bottom != 0)
