"""Colours that colour-blind readers can tell apart, none of them a skin tone."""

import numpy as np

from segtopo.base.arrays import Floats, Ints

# After Okabe and Ito, and Paul Tol. Dots and chips also carry the cluster's number.
CLUSTERS = (
    "#0072b2", "#e69f00", "#007f5f", "#cc79a7", "#56b4e9",
    "#b84a00", "#6a4bc4", "#e8d93a", "#882255", "#99ddcc",
)  # fmt: skip
NEUTRAL = "#8a93a0"

# Enclaves and holes, and whatever is selected.
FEATURES = ("#1a7fbf", "#d98600")
OUTLINES = ("#111111", "#d98600")
EMPTY, QUARTERS = "#c9ced6", "#7d8490"
LINE = "#d1350f"
SKETCH = "#8a93a02e"
SELECTED = "#e0157a"
GROUPS = (
    "#56b4e9", "#007f5f", "#6a4bc4", "#e8d93a", "#5d6673",
    "#0072b2", "#99ddcc", "#882255", "#cc79a7", "#332288",
)  # fmt: skip

# ColorBrewer's YlGnBu, from white; and its PRGn, for values on either side of zero.
SEQUENTIAL = ("#ffffff", "#edf8b1", "#7fcdbb", "#1d91c0", "#253494", "#081d58")
SHARES = ("#f3f9d6", *SEQUENTIAL[2:])
DIVERGING = ("#9970ab", "#e7d4e8", "#f7f7f7", "#d9f0d3", "#5aae61")


def cluster_colour(cluster: int) -> str:
    return CLUSTERS[(cluster - 1) % len(CLUSTERS)]


def rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def ink_on(colour: str) -> str:
    """Black or white, whichever has more contrast with `colour`."""
    luminance = (np.array(rgb(colour)) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    return "#000000" if luminance > 0.18 else "#ffffff"


def ramp(colours: tuple[str, ...], positions: Floats) -> Ints:
    """Red, green and blue at each position from 0 to 1 along the colours."""
    stops, channels = np.linspace(0, 1, len(colours)), np.array([rgb(each) for each in colours]).T
    mixed = [np.interp(positions, stops, channel) for channel in channels]
    return np.stack(mixed, axis=-1).round().astype(np.uint8)


def shades(colours: tuple[str, ...], positions: Floats) -> list[str]:
    return ["#" + bytes(channels).hex() for channels in ramp(colours, positions)]
