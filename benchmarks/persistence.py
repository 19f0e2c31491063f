"""112 cities × 4 groups, from shapes to located bars to images, on a cold cache and one core.

Each side is run once.

python -m benchmarks.persistence
"""

from benchmarks.timing import GROUPS, cold_cache, peak_megabytes, real_data, report, seconds

# isort: split
import geopandas as gpd
import numpy as np

import segtopo
from segtopo import Settings
from segtopo.topology.raster import paper_raster
from tests.reference.client import ask

GODUNOV_SAMPLE = slice(None, None, 8)


def ours(frame, settings):
    cities = segtopo.Dataset(frame).cities()

    def work(cities):
        for city in cities:
            for diagram in segtopo.diagrams(city, settings).values():
                for dim in settings.method.dims:
                    segtopo.persistence_image(diagram.points(dim), settings.method)

    with cold_cache():
        work(segtopo.new_york().cities(["Bronx (adults)"]))  # Loads the compiled kernels.
        return seconds(lambda: work(cities))


def godunov(cities):
    """The solver, GUDHI's simplex tree and persim, on segtopo's own raster."""
    from persim import PersistenceImager

    from tests import oracles

    imager = PersistenceImager((0, 20), (0, 20), 1, kernel_params={"sigma": 1})
    for city in cities:
        labels = paper_raster(city).labels
        for group in GROUPS:
            seeds = np.append(city.share(group) >= 0.5, False)[labels]
            if seeds.any():
                bars = np.array(oracles.paper_lattice_bars(oracles.godunov_arrival(seeds))).reshape(
                    -1, 3
                )
                imager.transform([bars[bars[:, 0] == dim, 1:] for dim in (0, 1)])


def gudhi_on_our_grids(cities):
    """Only the persistence and the locations are timed: GUDHI is handed each finished grid."""
    import gudhi

    def work(grid):
        cubical = gudhi.CubicalComplex(vertices=grid)
        cubical.compute_persistence()
        cubical.vertices_of_persistence_pairs()

    total = 0.0
    for city in cities:
        for diagram in segtopo.diagrams(city, Settings("level-set")).values():
            front = diagram.filtration
            grid = np.append(front.heights, np.inf)[front.levels.reshape(front.shape)[1:-1, 1:-1]]
            total += seconds(lambda grid=grid: work(grid))
    return total


if __name__ == "__main__":
    frame = gpd.read_parquet(real_data()).drop(columns="other")
    times = {
        (filtration, preset): ours(frame, Settings(filtration, preset))
        for filtration in ("cubical", "graph", "level-set")
        for preset in ("paper", "comparable")
    }
    print(f"Peak memory: {peak_megabytes():.0f} MB (at most 1,000)")
    for method, taken in times.items():
        print(f"{' '.join(method)}: {taken:.2f} s")
    for filtration in ("cubical", "graph"):
        taken = times[filtration, "comparable"]
        slower = taken / times["cubical", "paper"]
        print(f"comparable {filtration}: {taken:.3f} s, {slower:.1f}× paper cubical (at most 3×)")
    giotto = ask("cubical", path=str(real_data()), images=True)["seconds"]
    report("paper cubical, giotto-tda and persim", times["cubical", "paper"], giotto, "20×")
    cities = segtopo.Dataset(frame).cities()
    godunov(cities[:1])
    sample = cities[GODUNOV_SAMPLE]
    solver = seconds(lambda: godunov(sample)) * len(cities) / len(sample)
    report("paper level-set, Godunov", times["level-set", "paper"], solver, "200×")
    with cold_cache():
        report(
            "comparable level-set, GUDHI",
            times["level-set", "comparable"],
            gudhi_on_our_grids(cities),
            "5×",
        )
