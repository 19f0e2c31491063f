"""A table of sequences, streamed: each state is held as one byte."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from segtopo.base.errors import SegtopoError, resolve_name
from segtopo.data import limits
from segtopo.data.importing.tables import stream_rows
from segtopo.data.importing.uploads import blaming
from segtopo.sequences.clustering import Sequences

MAX_STATES = 250
MAX_STEPS = 65_536


class _Codes(dict[str, int]):
    """Numbers each new spelling. Letter case and outer spaces do not make a new state."""

    def __init__(self) -> None:
        self.states: dict[str, str] = {}

    def __missing__(self, cell: str) -> int:
        state = cell.strip().removesuffix(".0")
        self.states.setdefault(state.casefold(), state)
        limits.check(len(self.states), MAX_STATES, "different states or more")
        self[cell] = list(self.states).index(state.casefold())
        return self[cell]


def read_sequences(path: str | Path, covariate: str | None = None) -> Sequences:
    """A row for each subject: an id, then the states in order. `covariate` names one other column."""
    with blaming(str(path)):
        rows = _trimmed(stream_rows(Path(path)))
        top = list(itertools.islice(rows, 20))
        width = max((len(row) for _, row in top), default=0)
        top = list(itertools.dropwhile(lambda line: len(line[1]) < min(width, 3), top))
        if width < 2 or len(top) < 2:
            raise SegtopoError("it needs rows with an id and then states")
        limits.check(width, MAX_STEPS, "steps")
        header = [cell.strip() for cell in top[0][1]]
        extra = (
            header.index(resolve_name(covariate, header[1:], "column"), 1) if covariate else None
        )
        # A header's steps all differ; a row that repeats a state, and is like the next, is data.
        seen = {cell.strip() for _, row in top[1:] for cell in row[1:]}
        is_data = (
            extra is None
            and len(set(header[1:])) < len(header) - 1
            and bool(seen & set(header[1:]))
        )
        ids, values, codes, content = [], [], _Codes(), bytearray()
        for line, row in itertools.chain(top[0 if is_data else 1 :], rows):
            if len(row) == 1 or (row == top[0][1] and not is_data):
                continue
            if len(row) != len(header):
                raise SegtopoError(
                    f"line {line} has {len(row)} cells, and the first row has {len(header)}"
                )
            if extra:
                values.append(row.pop(extra).strip())
            ids.append(row[0].strip())
            content.extend(map(codes.__getitem__, row[1:]))
            if "" in codes.states:
                raise SegtopoError(f"line {line} has a blank state")
            limits.check(len(content), limits.MAX_UNZIPPED_BYTES, "states or more")
    table = np.frombuffer(content, dtype=np.uint8).reshape(len(ids), -1)
    by = pd.Series(values, name=header[extra]) if extra else None
    return Sequences(pd.Index(ids, name="id"), table, tuple(codes.states.values()), by)


def _trimmed(rows: Iterator[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows without their trailing blanks, and no empty rows."""
    for line, row in enumerate(rows, start=1):
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield line, row
