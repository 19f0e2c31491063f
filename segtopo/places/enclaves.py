"""Which bar a unit belongs to, and which one stands for the city."""

from collections.abc import Sequence

from segtopo.topology.diagram import Bar


def holders(bars: Sequence[Bar], units: int) -> list[list[int]]:
    """For each unit, the bars that hold it, most specific first.

    Cores come before reaches, and of either the smaller comes first.
    """
    held: list[dict[int, None]] = [{} for _ in range(units)]
    for part in ("core_positions", "reach_positions"):
        for bar in sorted(bars, key=lambda each: (len(getattr(each, part)), each.persistence)):
            for unit in getattr(bar, part).tolist():
                held[unit][bar.number] = None
    return [list(numbers) for numbers in held]


def headline(bars: Sequence[Bar]) -> int | None:
    """Of the long enclave bars, the one whose core holds most of the group."""
    enclaves = [bar for bar in bars if bar.dim == 0]
    longest = max((bar.persistence for bar in enclaves), default=0)
    long = [bar for bar in enclaves if 2 * bar.persistence >= longest]
    return max(long, key=lambda bar: bar.members).number if long else None
