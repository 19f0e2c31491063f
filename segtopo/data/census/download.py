"""Getting one of the Bureau's files: once, with retries, and checked before it is kept."""

import json
import logging
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd
import requests
import tenacity

from segtopo.base.errors import SegtopoError
from segtopo.base.output import replacing
from segtopo.base.paths import data_folder
from segtopo.base.progress import Progress
from segtopo.data.census.centres import read_centres

FILES = "https://www2.census.gov"
API = "https://api.census.gov"

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
_TIMEOUT_SECONDS = (15, 120)

# Makes the progress callback for one file, from its name.
FileProgress = Callable[[str], Progress]


class _Passing(Exception):
    """A failure that may not happen again."""


class _Final(Exception):
    """A failure that asking again will not mend."""


def _without_key(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"key=[^&\s]+", "key=…", record.getMessage()), ()
    return True


for _logger in ("urllib3.connectionpool", "urllib3.connection"):
    logging.getLogger(_logger).addFilter(_without_key)


class Bureau:
    """The Census Bureau, or what stands in for it: a mirror's address or a folder of its files."""

    def __init__(self, mirror: str | None = None, progress: FileProgress | None = None) -> None:
        mirror = mirror or os.environ.get("SEGTOPO_CENSUS_MIRROR")
        online = not mirror or mirror.startswith(("http://", "https://"))
        self.address = (mirror or FILES).rstrip("/")
        self.local = None if online else Path(self.address).expanduser()
        if self.local and not self.local.is_dir():
            raise SegtopoError(f"{mirror}: the mirror is neither a folder nor an http(s) address")
        self.folder, self._progress = data_folder() / "downloads", progress
        # The key goes to the Bureau, or to an address named for it, and never to a file mirror.
        self._api = os.environ.get("SEGTOPO_CENSUS_API", "" if mirror else API).rstrip("/")
        self._key = os.environ.get("CENSUS_API_KEY", "").strip() if self._api else ""

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def find(self, path: str, is_whole: Callable[[Path], bool] = zipfile.is_zipfile) -> Path | None:
        """The file, if it is already on this machine."""
        name = path.rpartition("/")[2]
        places = [self.local / path, self.local / name] if self.local else []
        return next(filter(is_whole, (*places, self.folder / name)), None)

    def archive(self, path: str) -> Path:
        return self.find(path) or self._download(path, _check_zip)

    def centres(self, path: str) -> pd.DataFrame:
        return read_centres(self.find(path, _holds_centres) or self._download(path, _check_centres))

    def _download(self, path: str, check: Callable[[Path], object]) -> Path:
        name = path.rpartition("/")[2]
        if self.local:
            raise SegtopoError(f"{self.local} has no whole {name}; download {FILES}/{path} into it")
        address, target = f"{self.address}/{path}", self.folder / name
        self._get(address, {}, target, check, f"Download it yourself and save it as {target}")
        return target

    def table(self, path: str, query: Mapping[str, str], name: str) -> list[list[str]]:
        """A reply of the Data API: rows of text, header first."""
        target = self.folder / name
        if not target.exists():
            advice = "Check CENSUS_API_KEY, or unset it to use the Bureau's bulk files"
            self._get(
                f"{self._api}/{path}", {**query, "key": self._key}, target, _check_rows, advice
            )
        try:
            return _check_rows(target)
        except _Passing:
            raise SegtopoError(f"{target} is damaged; delete it and fetch again") from None

    def _get(
        self,
        address: str,
        query: Mapping[str, str],
        target: Path,
        check: Callable[[Path], object],
        advice: str,
    ) -> None:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Passing),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=tenacity.wait_exponential(FIRST_WAIT_SECONDS),
            reraise=True,
        )
        progress = self._progress(target.name) if self._progress else None
        try:
            with replacing(target, make_folder=True) as scratch:
                for attempt in retrying:
                    with attempt:
                        _stream(address, query, scratch, progress)
                        check(scratch)
        except (_Passing, _Final) as failure:
            # No cause is chained, because the library's own messages quote the key.
            raise SegtopoError(f"could not get {address}: {failure}. {advice}") from None


def _stream(address: str, query: Mapping[str, str], file: Path, progress: Progress | None) -> None:
    try:
        # The API answers a bad key with a redirect to a page that looks like success.
        with requests.get(
            address, query, stream=True, timeout=_TIMEOUT_SECONDS, allow_redirects=not query
        ) as reply:
            if reply.is_redirect:
                raise _Final("the key was not accepted")
            if (status := reply.status_code) != 200:
                meaning = {
                    204: "no data",
                    403: "access refused",
                    404: "no such file",
                    429: "too many requests",
                }
                failure = _Passing if status in (408, 429) or status >= 500 else _Final
                raise failure(f"the server answered {status} ({meaning.get(status, 'an error')})")
            length = reply.headers.get("Content-Length", "")
            with file.open("wb") as kept:
                for chunk in reply.iter_content(2**18):
                    kept.write(chunk)
                    if progress:
                        progress(kept.tell(), int(length) if length.isdecimal() else 0)
    except requests.RequestException as error:
        raise _Passing(f"the connection failed ({type(error).__name__})") from None


def _check_zip(file: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            if archive.namelist() and archive.testzip() is None:
                return
    except (zipfile.BadZipFile, zlib.error, EOFError):
        pass
    raise _Passing("the reply was not a whole zip file")


def _check_rows(file: Path) -> list[list[str]]:
    try:
        rows = json.loads(file.read_bytes())
        if len(rows) > 1 and "tract" in rows[0] and all(len(row) == len(rows[0]) for row in rows):
            return rows
    except (ValueError, TypeError, KeyError):
        pass
    raise _Passing("the reply was not a table")


def _holds_centres(file: Path) -> bool:
    try:
        read_centres(file)
    except (OSError, ValueError):
        return False
    return True


def _check_centres(file: Path) -> None:
    if not _holds_centres(file):
        raise _Passing("the reply was not a table of centres of population")
