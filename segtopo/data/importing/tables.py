"""A table of counts as people save it: CSV with any separator, a spreadsheet, or either in a zip."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import charset_normalizer
import pandas as pd
import python_calamine

from segtopo.base.errors import SegtopoError
from segtopo.data import limits
from segtopo.data.importing.uploads import InputFile, blaming, only

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_SEPARATORS = ",;\t|"
_ROWS_TO_SEARCH = 50
_SAMPLE_BYTES = 2**20
_NOT_DATA = re.compile(r"metadata|notes|codebook|readme", re.I)


def plain_name(column: object) -> str:
    """A heading without its letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(column)).casefold()


def read_table(file: InputFile, headings: Iterable[str] = ()) -> pd.DataFrame:
    """All cells as text, indexed by line number. `headings` help to find the header row.

    `attrs["decimal"]` is the decimal mark that the separator implies.
    """
    known = {plain_name(heading) for heading in headings}
    with blaming(file.name):
        if file.is_zip and not file.members("[content_types].xml", "mimetype"):
            names = file.members(*SUFFIXES)
            file = file.member(
                only([name for name in names if not _NOT_DATA.search(name)] or names, "table")
            )
        if file.is_zip or file.suffix == ".xls":
            cells, separator = _sheet(file, known), ","
        else:
            cells, separator = _delimited(file.content, known)
        table = _under_header(cells, known)
    table.attrs["decimal"] = "," if separator == ";" else "."
    return table


def _known_in(row: Iterable[object], known: set[str]) -> int:
    return len(known.intersection(map(plain_name, row)))


def _score(rows: Sequence[Sequence[object]], known: set[str]) -> tuple[int, int]:
    """How much some first rows look like a table: known headings, then the usual width."""
    named = max((_known_in(row, known) for row in rows), default=0)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return named, max((width * count for width, count in widths.items()), default=0)


def stream_rows(path: Path) -> Iterator[list[str]]:
    """The rows of a table that may be too large to hold as text."""
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
    if start.startswith(b"PK") or path.suffix.lower() == ".xls":
        yield from _sheet(InputFile.of(path), set()).fillna("").to_numpy().tolist()
        return
    # The sample ends at a whole character, whatever the encoding.
    text, encoding = _decoded(
        start
        if len(start) < _SAMPLE_BYTES
        else start[: len(start.rstrip(bytes(range(128, 256)))) // 2 * 2]
    )
    with path.open(encoding=encoding, newline="") as file:
        try:
            yield from csv.reader(file, delimiter=_layout(text, set())[0])
        except (csv.Error, UnicodeError) as error:
            raise SegtopoError(f"it is not a regular table ({error})") from error


def _decoded(content: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    best = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if best is None or "\0" in (text := str(best)):
        raise SegtopoError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return text, best.encoding.replace("utf_8", "utf_8_sig")


def _layout(text: str, known: set[str]) -> tuple[str, int]:
    """The separator that makes the first rows most like a table, and their greatest width."""
    firsts = {
        separator: list(
            itertools.islice(
                csv.reader(io.StringIO(text[:_SAMPLE_BYTES], newline=""), delimiter=separator),
                _ROWS_TO_SEARCH,
            )
        )
        for separator in _SEPARATORS
    }
    separator = max(firsts, key=lambda each: _score(firsts[each], known))
    return separator, max(map(len, firsts[separator]), default=0)


def _delimited(content: bytes, known: set[str]) -> tuple[pd.DataFrame, str]:
    text, _ = _decoded(content)
    try:
        separator, width = _layout(text, known)
        cells = pd.read_csv(
            io.StringIO(text, newline=None),
            sep=separator,
            names=range(width + 1),
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            index_col=False,
            nrows=limits.MAX_ROWS + 1,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        raise SegtopoError(f"it is not a regular table ({str(error).strip()})") from error
    return cells, separator


def _sheet(file: InputFile, known: set[str]) -> pd.DataFrame:
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except python_calamine.CalamineError as error:
        raise SegtopoError(f"it is not a readable spreadsheet ({error})") from error
    scores = {name: _score(rows[:_ROWS_TO_SEARCH], known) for name, rows in sheets.items()}
    best = max(scores.values())
    name = only(
        [name for name, score in scores.items() if (score[0] == best[0] > 0) or score == best],
        "sheet",
    )
    rows = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheets[name]
    ]
    return pd.DataFrame(rows, dtype=object).astype("str")


def _under_header(cells: pd.DataFrame, known: set[str]) -> pd.DataFrame:
    limits.check(len(cells), limits.MAX_ROWS, "rows or more")
    cells = cells.fillna("").apply(lambda column: column.str.strip()).set_axis(cells.index + 1)
    filled = cells != ""
    cells, widths = cells.loc[filled.any(axis=1), filled.any()], filled.sum(axis=1)
    if len(cells) < 2:
        raise SegtopoError("it has no rows under a header")
    top = cells.head(_ROWS_TO_SEARCH)
    named = top.apply(_known_in, axis=1, known=known)
    usual = widths[cells.index].mode().max()
    line = named.idxmax() if named.max() > 1 else (widths[top.index] >= usual).idxmax()
    header = cells.loc[line]
    table = (
        cells.loc[line + 1 :, header != ""]
        .set_axis(header[header != ""], axis=1)
        .rename_axis(columns=None)
    )
    if table.columns.has_duplicates:
        raise SegtopoError(f"two columns are named {table.columns[table.columns.duplicated()][0]}")
    return table[(table != table.columns).any(axis=1)]
