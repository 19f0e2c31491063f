"""How bars are held in arrays and in the cache."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

# In place of a unit or a cell.
NOWHERE = -1

BAR = np.dtype(
    [
        ("dim", "i1"),
        ("birth", "<f8"),
        ("death", "<f8"),
        ("essential", "?"),
        ("birth_cell", "<i4"),
        ("death_cell", "<i4"),
        ("birth_unit", "<i4"),
        ("death_unit", "<i4"),
    ]
)
Bars = NDArray[np.void]
Part = Literal["core", "reach"]
