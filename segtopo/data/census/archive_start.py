"""The start of a remote PL 94-171 archive, which holds its tracts, read with HTTP ranges."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from segtopo.base.progress import Progress
from segtopo.data.census.transfer import Connection, Passing
from segtopo.data.importing import pl_file

# Of the archive that is read, for an estimate. Illinois's tract rows are 0.4 MB.
SHARE_READ = {"tract": 0.025, "block group": 0.07}
_BLOCK_BYTES = 2**17


class NoRanges(Exception):
    """The server does not honour ranges, so the whole file must be taken."""


class _RemoteFile(io.RawIOBase):
    def __init__(self, connection: Connection, address: str, progress: Progress) -> None:
        self._connection, self._address, self._progress = connection, address, progress
        self._position = self._size = self._transferred = 0
        # A zip file's directory is at its end, and the reply says how long the file is.
        self._end = self._range(f"-{2**12}")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        start, stop = self._position, min(self._position + len(buffer), self._size)
        if start >= (known := self._size - len(self._end)):
            content = self._end[start - known : stop - known]
        else:
            content = self._range(f"{start}-{stop - 1}")
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)

    def _range(self, span: str) -> bytes:
        def attempt() -> bytes:
            with self._connection.reply(self._address, span=span) as reply:
                given = re.fullmatch(
                    r"bytes (\d+)-(\d+)/(\d+)", reply.headers.get("Content-Range", "")
                )
                if reply.status_code != 206 or not given:
                    raise NoRanges
                first, last, size = map(int, given.groups())
                start, _, end = span.partition("-")
                if (start and first != int(start)) or self._size not in (0, size):
                    raise NoRanges
                if len(reply.content) != last - first + 1 or last != (
                    int(end) if start else size - 1
                ):
                    raise Passing("a part of the file was cut short")
                self._size = size
                return reply.content

        content = self._connection.patiently(attempt, self._progress)
        self._transferred += len(content)
        self._progress(self._transferred, 0)
        return content


def save_start(
    connection: Connection, address: str, kind: str, file: Path, progress: Progress
) -> None:
    """Write an archive with the same members, cut off after the last row of this kind of unit."""
    remote = io.BufferedReader(_RemoteFile(connection, address, progress), _BLOCK_BYTES)
    with (
        zipfile.ZipFile(remote) as whole,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as start,
    ):
        header, *segments = pl_file.needed_members(whole.namelist())
        with whole.open(header) as lines:
            rows = list(_through_level(lines, pl_file.SUMMARY_LEVELS[kind]))
        start.writestr(header, b"".join(rows))
        for segment in segments:
            with whole.open(segment) as lines:
                start.writestr(segment, b"".join(itertools.islice(lines, len(rows))))


def _through_level(lines: Iterable[bytes], level: bytes) -> Iterator[bytes]:
    found = False
    for line in lines:
        is_wanted = line.split(b"|", 3)[2:3] == [level]
        if found and not is_wanted:
            return
        found = is_wanted
        yield line
