"""A state's PL 94-171 archive, streamed: only the rows of one level are ever held."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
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

_SUMMARY_LEVELS = {"tract": b"140", "block group": b"150", "block": b"750"}

# Positions, from 0, of delimited fields.
_HEADER = {"level": 2, "component": 4, "record": 7, "geoid": 9}
_SEGMENT = {"record": 4, "total": 76, "hispanic": 77, "white": 80, "black": 81, "asian": 83}
_OTHER_RACES = (82, 84, 85, 86)
_QUARTERS_SEGMENT = {"record": 4, GROUP_QUARTERS: 5}

_HEADER_MEMBER = re.compile(r"[a-z]{2}geo(\d{4})\w*\.pl$", re.I)
_SEGMENT_MEMBER = re.compile(r"[a-z]{2}00001\d{4}\w*\.pl$", re.I)
_QUARTERS_MEMBER = re.compile(r"[a-z]{2}00003\d{4}\w*\.pl$", re.I)


def pl_year(members: Sequence[str]) -> int | None:
    """The year of an archive that is in this layout."""
    return next((int(found[1]) for name in members if (found := _HEADER_MEMBER.search(name))), None)


def read_pl(file: Path | IO[bytes], kind: str) -> pd.DataFrame:
    """`geoid`, `total` and the four groups, for each tract, block group or block.

    From 2020 on, an archive also gives `group_quarters`.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            header, segment = (_member(archive, each) for each in (_HEADER_MEMBER, _SEGMENT_MEMBER))
            units = _units(archive, header, kind)
            races = {f"race {position}": position for position in _OTHER_RACES}
            counts = _counts(archive, segment, _SEGMENT | races, units["record"])
            quarters = [
                _counts(archive, name, _QUARTERS_SEGMENT, units["record"])
                for name in _members(archive, _QUARTERS_MEMBER)
            ]
    except (zipfile.BadZipFile, zlib.error, pa.ArrowException) as error:
        raise SegtopoError(f"it is not a whole PL 94-171 archive ({str(error)[:120]})") from error
    table = units.to_pandas().merge(counts.to_pandas(), on="record")
    parts = table.drop(columns=["record", "geoid", "total"]).sum(axis=1)
    if len(table) != len(units) or (parts != table["total"]).any():
        raise SegtopoError(
            "its counts are missing or do not add up, so it is not in the PL 94-171 layout"
        )
    if not quarters:
        return table[["geoid", *COUNTS]]
    return table.merge(quarters[0].to_pandas(), how="left")[["geoid", *COUNTS, GROUP_QUARTERS]]


def _members(archive: zipfile.ZipFile, pattern: re.Pattern[str]) -> list[str]:
    return [name for name in archive.namelist() if pattern.search(name) and "__MACOSX" not in name]


def _member(archive: zipfile.ZipFile, pattern: re.Pattern[str]) -> str:
    if names := _members(archive, pattern):
        return names[0]
    raise SegtopoError("it lacks the geographic header or the first segment of a PL 94-171 file")


def _piped(archive: zipfile.ZipFile, member: str) -> bool:
    with archive.open(member) as stream:
        return stream.read(5) == b"PLST|"


def _batches(
    archive: zipfile.ZipFile, member: str, delimiter: str, fields: dict[str, int], kind: pa.DataType
) -> Iterator[pa.RecordBatch]:
    """Bytes are never decoded, so Latin-1 names cost nothing."""
    types = {f"f{position}": kind for position in fields.values()}
    with archive.open(member) as stream:
        for batch in csv.open_csv(
            stream,
            csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
            csv.ParseOptions(delimiter=delimiter, quote_char=False),
            csv.ConvertOptions(include_columns=list(types), column_types=types),
        ):
            yield batch.rename_columns(list(fields))


def _units(archive: zipfile.ZipFile, member: str, kind: str) -> pa.Table:
    if _piped(archive, member):
        batches = _batches(archive, member, "|", _HEADER, pa.binary())
    else:
        year = pl_year([member]) or 0
        if not (spans := year in CENSUSES and CENSUSES[year].pl_header):
            raise SegtopoError(f"its header is in no layout that is known for {year}")
        lines = _batches(archive, member, "\x01", {"line": 0}, pa.binary())
        batches = (_fixed_width(batch["line"], spans, kind) for batch in lines)
    wanted = (pc.field("level") == _SUMMARY_LEVELS[kind]) & (pc.field("component") == b"00")
    table = pa.concat_tables(pa.table(batch).filter(wanted) for batch in batches)
    if not len(table):
        raise SegtopoError(f"it has no {kind}s")
    record = pc.utf8_trim_whitespace(table["record"].cast(pa.string())).cast(pa.int64())
    return pa.table({"record": record, "geoid": table["geoid"].cast(pa.string())})


def _fixed_width(
    lines: pa.Array, spans: Mapping[str, tuple[int, int]], kind: str
) -> pa.RecordBatch:
    fields = {name: pc.binary_slice(lines, *span) for name, span in spans.items()}
    parts = [fields[name] for name in dict.fromkeys(["county", "tract", kind])]
    return pa.record_batch({**fields, "geoid": pc.binary_join_element_wise(*parts, b"")})


def _counts(
    archive: zipfile.ZipFile, member: str, fields: dict[str, int], records: pa.ChunkedArray
) -> pa.Table:
    wanted, found, missing = pd.Index(records.to_numpy()), [], len(records)
    for batch in _batches(
        archive, member, "|" if _piped(archive, member) else ",", fields, pa.int64()
    ):
        found.append(batch.filter(wanted.get_indexer(batch["record"].to_numpy()) >= 0))
        missing -= len(found[-1])
        if not missing:
            break
    return pa.Table.from_batches(found)
