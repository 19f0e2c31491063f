"""A city as a sequence: its largest group in each ring of equal population, from the centre out."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from segtopo.atlas.model import Atlas
    from segtopo.sequences.clustering import Sequences


def city_sequences(atlas: "Atlas", cities: Iterable[str] | None = None) -> "Sequences":
    from segtopo.sequences.clustering import Sequences

    positions = atlas.positions(cities)
    return Sequences.of(
        pd.DataFrame(np.array(atlas.groups)[atlas.rings[positions]], atlas.cities.index[positions])
    )
