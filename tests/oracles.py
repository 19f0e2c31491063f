"""Plain, slow and separate ways to reach the answers that segtopo should give."""

import gudhi
import numpy as np
import shapely
from scipy import ndimage, optimize, sparse


def capped(pairs, cap, shortest=0.0):
    bars = ((dim, birth, min(death, cap)) for dim, (birth, death) in pairs if dim < 2)
    return sorted(
        (dim, round(birth, 9), round(death, 9))
        for dim, birth, death in bars
        if death - birth > shortest + 1e-9
    )


def cubical_bars(image):
    return capped(gudhi.CubicalComplex(top_dimensional_cells=image).persistence(), 100)


def clique_persistence(values, edges, dimension):
    tree = gudhi.SimplexTree()
    tree.insert_batch(np.arange(len(values))[None], values)
    tree.insert_batch(np.transpose(edges), values[edges].max(axis=1))
    tree.expansion(dimension + 1)
    pairs = tree.persistence(persistence_dim_max=True)
    return [pair for pair in pairs if pair[0] <= dimension]


def neighbours(shapes, corners=False):
    first, second = shapely.STRtree(shapes).query(shapes, "intersects")
    shared = shapely.length(shapely.intersection(shapes[first], shapes[second])) > 0
    return np.column_stack([first, second])[(first < second) & (shared | corners)]


def paper_lattice_bars(arrival):
    """Bars of the paper's triangulation of every fifth pixel, from each pixel's arrival time."""
    values = np.ceil(2 * arrival[::5, ::5]) / 2
    number = np.arange(values.size).reshape(values.shape)
    joined = [
        (number[:, :-1], number[:, 1:]),
        (number[:-1], number[1:]),
        (number[:-1, :-1], number[1:, 1:]),
    ]
    edges = np.concatenate([np.column_stack([a.ravel(), b.ravel()]) for a, b in joined])
    return capped(clique_persistence(values.ravel(), edges, 1), 20)


def distance_to(seeds):
    return ndimage.distance_transform_edt(~seeds) if seeds.any() else np.full(seeds.shape, np.inf)


def godunov_arrival(seeds, horizon=20, step=0.5):
    """When a front of unit speed reaches each pixel, by Godunov's first-order upwind scheme.

    As in Osher and Fedkiw's textbook: relax the seeds' indicator to a signed distance, then step
    the level-set equation. The time step is the largest that is stable with a margin.
    """

    def slope(phi):
        padded = np.pad(phi, 1, mode="edge")
        down, across = np.diff(padded[:, 1:-1], axis=0), np.diff(padded[1:-1], axis=1)
        vertical = np.maximum(np.maximum(down[:-1], 0) ** 2, np.minimum(down[1:], 0) ** 2)
        level = np.maximum(np.maximum(across[:, :-1], 0) ** 2, np.minimum(across[:, 1:], 0) ** 2)
        return np.sqrt(vertical + level)

    phi = np.where(seeds, -0.5, 0.5)
    on_front = ndimage.binary_dilation(seeds) & ndimage.binary_dilation(~seeds)
    for _ in range(int(horizon / step)):
        phi = phi + step * np.where(seeds, slope(-phi) - 1, 1 - slope(phi)) * ~on_front
    arrival = np.where(seeds, 0.0, np.inf)
    for time in np.arange(step, horizon + step / 2, step):
        phi = phi - step * slope(phi)
        arrival[(phi <= 0) & np.isinf(arrival)] = time
    return arrival


def exact_distortion(distances, k):
    """The K-medoids optimum, as an integer programme: who is a medoid, and who goes to whom."""
    n = len(distances)
    one, each = np.ones((1, n)), sparse.eye(n)
    rules = [
        (sparse.hstack([sparse.kron(each, one), sparse.csr_array((n, n))]), 1, 1),
        (sparse.hstack([sparse.eye(n * n), -sparse.kron(one.T, each)]), -np.inf, 0),
        (np.append(np.zeros(n * n), one), k, k),
    ]
    return optimize.milp(
        np.append(distances.ravel(), np.zeros(n)),
        constraints=[optimize.LinearConstraint(*rule) for rule in rules],
        integrality=np.append(np.zeros(n * n), one),
        bounds=optimize.Bounds(0, 1),
        options={"mip_rel_gap": 0},
    ).fun


def flood(start, allowed, edges):
    reached, frontier = {start}, [start]
    near = {}
    for first, second in edges:
        near.setdefault(first, []).append(second)
        near.setdefault(second, []).append(first)
    while frontier:
        for other in near.get(frontier.pop(), []):
            if allowed[other] and other not in reached:
                reached.add(other)
                frontier.append(other)
    return reached
