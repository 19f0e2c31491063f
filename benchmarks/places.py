"""Names, weights and dividing lines beside the diagrams that they describe.

python -m benchmarks.places
"""

from benchmarks.timing import GROUPS, cold_cache, real_data, seconds

# isort: split
import segtopo
from segtopo.data import gazetteer
from segtopo.places.features import Features
from segtopo.places.lines import Lines


def describe(diagrams):
    """All that `segtopo enclaves` and `segtopo lines` print of each name and weight."""
    for diagram in diagrams:
        enclaves = Features(diagram)
        lines = Lines(enclaves)
        yield enclaves.names, enclaves.weights, lines.names, lines.weights, lines.high_shares


def measure(dataset):
    diagrams, settings = [], segtopo.Settings(groups=GROUPS)
    gazetteer._read.cache_clear()
    with cold_cache():
        bars = seconds(
            lambda: [
                diagrams.extend(segtopo.diagrams(city, settings).values())
                for city in dataset.values()
            ]
        )
    return bars, seconds(lambda: list(describe(diagrams)))


if __name__ == "__main__":
    measure(segtopo.new_york())  # Loads the compiled kernels.
    for name in ("cities", "metros"):
        runs = [
            measure(segtopo.read_dataset(real_data(f"exact/{name}-2020.parquet"))) for _ in range(3)
        ]
        bars, places = map(min, zip(*runs, strict=True))
        print(
            f"{name}: diagrams {bars:.2f} s; names, weights and lines {places:.2f} s, {places / bars:.2f}× (1× or less)"
        )
