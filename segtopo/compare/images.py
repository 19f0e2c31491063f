"""Persistence images (Adams and others, 2017), for many diagrams at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from segtopo.arrays import Floats, Ints
from segtopo.settings import Method


@dataclass(frozen=True)
class ImageGrid:
    """`pixels` a side over `[0, extent]²`. Bars are multiplied by `stretch` to get there."""

    pixels: int
    extent: float
    deviation: float
    stretch: float = 1.0

    @classmethod
    def of(cls, method: Method) -> "ImageGrid":
        if method.filtration == "level-set":
            return cls(20, method.cap, method.cap / 20)
        return cls(100, 100.0, 5.0, stretch=100 / method.cap)

    def masses(self, centres: Floats) -> Floats:
        """For each centre, the mass of its Gaussian in each pixel along one axis."""
        distinct, which = np.unique(centres * self.stretch, return_inverse=True)
        edges = np.linspace(0, self.extent, self.pixels + 1)
        return np.diff(ndtr((edges - distinct[:, None]) / self.deviation), axis=1)[which]


def persistence_images(points: Floats, owner: Ints, count: int, method: Method) -> Floats:
    """`count` images, indexed [image, birth, persistence], from (birth, death) rows.

    `owner` is ascending and says which image each row goes to. A bar adds a Gaussian weighted by
    its persistence and integrated over each pixel. That is a product of two one-dimensional
    integrals, so an image is one matrix product.
    """
    grid = ImageGrid.of(method)
    persistence = points[:, 1] - points[:, 0]
    across = grid.masses(points[:, 0])
    up = grid.masses(persistence) * (persistence * grid.stretch)[:, None]
    images = np.zeros((count, grid.pixels, grid.pixels))
    starts = np.searchsorted(owner, np.arange(count + 1))
    for image in np.unique(owner):
        rows = slice(starts[image], starts[image + 1])
        np.matmul(across[rows].T, up[rows], out=images[image])
    return images


def persistence_image(points: Floats, method: Method) -> Floats:
    """One diagram's image, indexed [birth, persistence] as persim's is."""
    return np.asarray(persistence_images(points, np.zeros(len(points), dtype=int), 1, method)[0])
