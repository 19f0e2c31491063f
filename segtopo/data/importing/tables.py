"""A table of counts as people save it: CSV with any separator, a spreadsheet, or either in a zip."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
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
_ROWS_FOR_A_HEADER = 2_000
_SAMPLE_BYTES = 2**20
_CELLS_AT_ONCE = 2_000_000
_NOT_DATA = re.compile(r"metadata|notes|codebook|readme", re.I)

# A shape written as text is one long cell, and so is a whole line under the wrong separator.
csv.field_size_limit(limits.MAX_FILE_BYTES)


def plain_name(column: object) -> str:
    """A heading without its letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(column)).casefold()


def read_table(
    file: InputFile, headings: Iterable[str] = (), wanted: Callable[[str], bool] = bool
) -> pd.DataFrame:
    """The `wanted` columns as text, indexed by line number. `headings` help to find the header row.

    `attrs` has all its `headings`, the `decimal` mark that its separator implies, and any `codebook`.
    """
    known, codebook = {plain_name(heading) for heading in headings}, ""
    with blaming(file.name):
        if file.is_zip and not file.members("[content_types].xml", "mimetype"):
            for name in file.members("codebook.txt"):
                codebook += file.member(name).content.decode("latin-1")
            names = file.members(*SUFFIXES)
            file = file.member(
                only([name for name in names if not _NOT_DATA.search(name)] or names, "table")
            )
        try:
            if file.is_zip or file.suffix == ".xls":
                parts, separator = iter([_sheet(file, known)]), ","
            else:
                parts, separator = _delimited(file.content, known)
            table = _under_header(parts, known, wanted)
        except (csv.Error, pd.errors.ParserError, UnicodeError) as error:
            raise SegtopoError(f"it is not a regular table ({str(error).strip()})") from error
    table.attrs |= {"decimal": "," if separator == ";" else ".", "codebook": codebook}
    return table


def headings_of(table: pd.DataFrame) -> list[str]:
    """All that its file has, whether or not they were kept."""
    return list(map(str, table.attrs.get("headings", table.columns)))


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
    text, encoding = _decoded(_start(start))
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


def _delimited(content: bytes, known: set[str]) -> tuple[Iterator[pd.DataFrame], str]:
    """Its rows, some at a time, and its separator."""
    text, encoding = _decoded(_start(content))
    if (
        len(content) > _SAMPLE_BYTES
        and text.isascii()
        and (accent := re.search(rb"[\x80-\xff]", content))
    ):
        encoding = _decoded(_start(content[accent.start() : accent.start() + _SAMPLE_BYTES]))[1]
    separator, width = _layout(text, known)
    parts = pd.read_csv(
        io.TextIOWrapper(io.BytesIO(content), encoding),
        sep=separator,
        names=range(width + 1),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        index_col=False,
        chunksize=_CELLS_AT_ONCE // (width + 1) + 2 * _ROWS_TO_SEARCH,
    )
    return parts, separator


def _start(content: bytes) -> bytes:
    """A sample that ends at a whole character, whatever the encoding."""
    start = content[:_SAMPLE_BYTES]
    if len(start) < _SAMPLE_BYTES:
        return start
    return start[: len(start.rstrip(bytes(range(128, 256)))) // 2 * 2]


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


def _under_header(
    parts: Iterator[pd.DataFrame], known: set[str], wanted: Callable[[str], bool]
) -> pd.DataFrame:
    first = next(parts, pd.DataFrame())
    cells = _stripped(first.head(_ROWS_FOR_A_HEADER))
    widths = (cells != "").sum(axis=1)
    top = cells[widths > 0].head(_ROWS_TO_SEARCH)
    if len(top) < 2:
        raise SegtopoError("it has no rows under a header")
    named = top.apply(_known_in, axis=1, known=known)
    usual = widths[widths > 0].mode().max()
    line = named.idxmax() if named.max() > 1 else (widths[top.index] >= usual).idxmax()
    header = cells.loc[line][lambda names: names != ""]
    used = header[[wanted(name) for name in header]]
    if used.duplicated().any():
        raise SegtopoError(f"two columns are named {used[used.duplicated()].iloc[0]}")
    kept = []
    for part in itertools.chain([first], parts):
        limits.check(part.index[-1], limits.MAX_ROWS, "rows or more")
        kept.append(_stripped(part[used.index]))
    table = pd.concat(kept).loc[line + 1 :].set_axis(list(used), axis=1)
    table = table[(table != "").any(axis=1) & (table != table.columns).any(axis=1)]
    table.attrs["headings"] = list(header)
    return table


def _stripped(cells: pd.DataFrame) -> pd.DataFrame:
    """Indexed by line number."""
    text = {column: cells[column].astype("str").fillna("").str.strip() for column in cells}
    return pd.DataFrame(text, cells.index).set_axis(cells.index + 1)
