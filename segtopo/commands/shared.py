"""What the commands share: settings from options, progress, notes and the printed table."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from tqdm import tqdm

from segtopo.atlas import Atlas
from segtopo.data import library
from segtopo.data.samples import read_data
from segtopo.errors import SegtopoError
from segtopo.output import to_csv
from segtopo.progress import Progress
from segtopo.settings import DEFAULT_YEAR, Settings

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def settings_of(arguments: Namespace) -> Settings:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Settings)}
    return Settings(**{name: value for name, value in given.items() if value is not None})


def dataset_of(arguments: Namespace) -> "Dataset":
    from segtopo.data.dataset import read_dataset

    dataset = read_dataset(arguments.data)
    tell(dataset.notes)
    return dataset


def data_of(arguments: Namespace) -> "Dataset | Atlas":
    """The named dataset or atlas, or else the default atlas of `--year`."""
    if arguments.data is None:
        return library.national(arguments.year or DEFAULT_YEAR).load()
    if arguments.year:
        raise SegtopoError("--year chooses a default atlas, so it cannot go with a file")
    data = read_data(arguments.data)
    tell([] if isinstance(data, Atlas) else data.notes)
    return data


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def protect(out: str, inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, an output that would replace an input or cannot be written."""
    if any(each and Path(each).resolve() == Path(out).resolve() for each in inputs):
        raise SegtopoError(f"{out}: --out would overwrite this input; choose another name")
    if Path(out).is_dir() or not Path(out).parent.is_dir():
        raise SegtopoError(f"{out}: --out must name a file in a folder that exists")


@contextmanager
def progress_bar(label: str, **style: object) -> Iterator[Progress]:
    """A bar on standard error, shown only on a terminal and only once the work proves slow."""
    with tqdm(desc=label, disable=None, leave=False, delay=0.5, **style) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance


def print_table(table: pd.DataFrame) -> None:
    sys.stdout.buffer.write(to_csv(table).encode())


def report(dataset: "Dataset", path: str | Path) -> None:
    """What was done to make a dataset, where it went, and each city's totals."""
    tell([*dataset.notes, f"Wrote {path}"])
    print_table(dataset.totals())
