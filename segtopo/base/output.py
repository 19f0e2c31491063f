"""Writing results: files that appear whole or not at all, and CSV whose text stays text."""

import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from segtopo.base.errors import OutputError


@contextmanager
def writing(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}") from error


@contextmanager
def replacing(path: str | Path, make_folder: bool = False) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block finishes."""
    path = Path(path)
    scratch = path.parent / f".{uuid.uuid4().hex}.part"
    with writing(path):
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
        try:
            yield scratch
            os.replace(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)


def check_writable(path: str | Path) -> None:
    """Find out now, and not after the work, whether a file can be made beside `path`."""
    with writing(path), tempfile.TemporaryFile(dir=Path(path).parent, buffering=0) as trial:
        trial.write(b"trial")


def slug(text: str) -> str:
    """Only the words of `text`, for a file name."""
    return "-".join(re.findall(r"\w+", text.lower()))[:80]


def to_csv(table: pd.DataFrame) -> str:
    """The table as CSV. Text that a spreadsheet would run as a formula gets a leading quote."""
    table = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = _defused(table[column].astype("str"))
    table.columns = pd.Index(_defused(table.columns.to_series().astype("str")))
    return str(table.to_csv(index=False, lineterminator="\n", float_format="%.12g"))


def _defused(text: pd.Series) -> pd.Series:
    return text.str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
