"""The user's data folder: what was fetched and imported. Unlike the cache, it is never cleared."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from segtopo.base import output
from segtopo.base.paths import data_folder
from segtopo.data.units import DEFAULT_RULE

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def stored() -> list[Path]:
    """Fetched files under the default rule come first, so that a city is shown from them."""
    paths = (data_folder() / "datasets").glob("*.parquet")
    return sorted(
        paths, key=lambda path: (not path.match(f"census.*.tract.{DEFAULT_RULE}.parquet"), path)
    )


def census_path(year: int, level: str, rule: str, kind: str = "city") -> Path:
    """Each kind of place has a file of its own. Only a city's units depend on the rule."""
    return (
        data_folder()
        / "datasets"
        / f"census.{year}.{level}.{rule if kind == 'city' else kind}.parquet"
    )


def keep(dataset: "Dataset") -> Path:
    """Save an imported dataset under a name that nothing else has."""
    stem = output.slug(dataset.provenance.title) or "dataset"
    with _writing() as folder:
        names = (f"{stem}-{number}" if number > 1 else stem for number in itertools.count(1))
        path = next(path for name in names if not (path := folder / f"{name}.parquet").exists())
        dataset.save(path)
    return path


def add_cities(dataset: "Dataset", path: Path) -> None:
    """Add fetched cities to those fetched before, in place of any with the same names."""
    from segtopo.data.dataset import read_dataset

    with _writing():
        (dataset.joined(read_dataset(path)) if path.exists() else dataset).save(path)


def check_writable() -> None:
    with _writing() as folder:
        output.check_writable(folder / "dataset")


@contextmanager
def _writing() -> Iterator[Path]:
    folder = data_folder() / "datasets"
    with output.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            yield folder
