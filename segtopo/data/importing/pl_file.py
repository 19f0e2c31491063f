"""A state's PL 94-171 archive, streamed: only the rows of one level are ever held."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from segtopo.base.errors import SegtopoError
from segtopo.data.importing.variables import COUNTS
from segtopo.data.validation import GROUP_QUARTERS
from segtopo.data.years import CENSUSES

SUMMARY_LEVELS = {"tract": b"140", "block group": b"150", "block": b"750"}
_STATE, _BLOCK_GROUP_PARTS = b"040", b"740"

# Positions, from 0, of delimited fields.
_HEADER = {"level": 2, "component": 4, "record": 7, "geoid": 9}
_SEGMENT = {"record": 4, "total": 76, "hispanic": 77, "white": 80, "black": 81, "asian": 83}
_OTHER_RACES = {f"race {position}": position for position in (82, 84, 85, 86)}
_QUARTERS_SEGMENT = {"record": 4, GROUP_QUARTERS: 5}

# The members of 2000 end in .upl and name no year.
_HEADER_MEMBER = re.compile(r"[a-z]{2}geo(?:(\d{4})\w*\.pl|\.upl)$", re.I)
_SEGMENT_MEMBER = re.compile(r"[a-z]{2}00001(\d{4}\w*\.pl|\.upl)$", re.I)
_QUARTERS_MEMBER = re.compile(r"[a-z]{2}00003\d{4}\w*\.pl$", re.I)


def pl_year(members: Sequence[str]) -> int | None:
    """The year of an archive that is in this layout."""
    return next(
        (int(found[1] or 2000) for name in members if (found := _HEADER_MEMBER.search(name))), None
    )


def needed_members(names: Sequence[str]) -> list[str]:
    """The header, the first segment and, if there is one, the segment of group quarters."""
    header, segment, quarters = (
        [name for name in names if pattern.search(name) and "__MACOSX" not in name][:1]
        for pattern in (_HEADER_MEMBER, _SEGMENT_MEMBER, _QUARTERS_MEMBER)
    )
    if not header or not segment:
        raise SegtopoError(
            "it lacks the geographic header or the first segment of a PL 94-171 file"
        )
    return [*header, *segment, *quarters]


def read_pl(
    files: Sequence[Path | IO[bytes]], kind: str, whole_state: bool = False
) -> pd.DataFrame:
    """`geoid`, `total` and the four groups, for each tract, block group or block.

    From 2020 on there is `group_quarters` too. The members may be spread over several `files`.
    With `whole_state`, the units must hold all the state's people.
    """
    try:
        with ExitStack() as opened:
            archives = [opened.enter_context(zipfile.ZipFile(file)) for file in files]
            members = {
                name: zipfile.Path(archive, name)
                for archive in archives
                for name in archive.namelist()
            }
            header, segment, *quarters = (members[name] for name in needed_members(list(members)))
            units = _units(header, kind)
            table = units.merge(_counts(segment, _SEGMENT | _OTHER_RACES, units["record"]))
            for member in quarters:
                table = table.merge(_counts(member, _QUARTERS_SEGMENT, units["record"]))
    except (zipfile.BadZipFile, zlib.error, pa.ArrowException) as error:
        raise SegtopoError(f"it is not a whole PL 94-171 archive ({str(error)[:120]})") from error
    parts = table[[*COUNTS[1:], *_OTHER_RACES]].sum(axis=1)
    if len(table) != len(units) or (parts != table["total"]).any():
        raise SegtopoError(
            "its counts are missing or do not add up, so it is not in the PL 94-171 layout"
        )
    is_state = table["level"] == _STATE
    if whole_state and table["total"][is_state].sum() != table["total"][~is_state].sum():
        raise SegtopoError(f"its {kind}s do not add up to the state")
    columns = [*COUNTS, *([GROUP_QUARTERS] if quarters else [])]
    return table[~is_state].groupby("geoid", sort=False, as_index=False)[columns].sum()


def _piped(member: zipfile.Path) -> bool:
    with member.open("rb") as stream:
        return stream.read(5) == b"PLST|"


def _batches(
    member: zipfile.Path, delimiter: str, fields: dict[str, int], kind: pa.DataType
) -> Iterator[pa.RecordBatch]:
    """Bytes are never decoded, so Latin-1 names cost nothing."""
    types = {f"f{position}": kind for position in fields.values()}
    with member.open("rb") as stream:
        for batch in csv.open_csv(
            stream,
            csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
            csv.ParseOptions(delimiter=delimiter, quote_char=False),
            csv.ConvertOptions(include_columns=list(types), column_types=types),
        ):
            yield batch.rename_columns(list(fields))


def _units(member: zipfile.Path, kind: str) -> pd.DataFrame:
    """The `level`, `record` and `geoid` of the state and of each unit, or part of a unit."""
    if _piped(member):
        batches = _batches(member, "|", _HEADER, pa.binary())
    else:
        year = pl_year([member.name]) or 0
        if not (spans := year in CENSUSES and CENSUSES[year].pl_header):
            raise SegtopoError(f"its header is in no layout that is known for {year}")
        lines = _batches(member, "\x01", {"line": 0}, pa.binary())
        batches = (_fixed_width(batch["line"], spans, kind) for batch in lines)
    levels = [SUMMARY_LEVELS[kind], *([_BLOCK_GROUP_PARTS] if kind == "block group" else [])]
    wanted = pc.field("level").isin([_STATE, *levels]) & (pc.field("component") == b"00")
    table = pa.concat_tables(pa.table(batch).filter(wanted) for batch in batches)
    record = pc.utf8_trim_whitespace(table["record"].cast(pa.string())).cast(pa.int64())
    units = pa.table(
        {"level": table["level"], "record": record, "geoid": table["geoid"].cast(pa.string())}
    ).to_pandas()
    # An archive of 2000 may list block groups only in parts.
    for level in levels:
        if (units["level"] == level).any():
            return units[units["level"].isin([_STATE, level])]
    raise SegtopoError(f"it has no {kind}s")


def _fixed_width(
    lines: pa.Array, spans: Mapping[str, tuple[int, int]], kind: str
) -> pa.RecordBatch:
    fields = {name: pc.binary_slice(lines, *span) for name, span in spans.items()}
    parts = [fields[name] for name in dict.fromkeys(["county", "tract", kind])]
    # A tract with no suffix may end in two blanks.
    geoid = pc.replace_substring(pc.binary_join_element_wise(*parts, b""), " ", "0")
    return pa.record_batch({**fields, "geoid": geoid})


def _counts(member: zipfile.Path, fields: dict[str, int], records: pd.Series) -> pd.DataFrame:
    wanted, found, missing = pd.Index(records), [], len(records)
    for batch in _batches(member, "|" if _piped(member) else ",", fields, pa.int64()):
        found.append(batch.filter(wanted.get_indexer(batch["record"].to_numpy()) >= 0))
        missing -= len(found[-1])
        if not missing:
            break
    return pa.Table.from_batches(found).to_pandas()
