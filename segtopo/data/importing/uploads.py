"""A user's file, from disk or from a browser, opened within the limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from segtopo.base.errors import SegtopoError
from segtopo.data import limits

_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")


@dataclass(frozen=True)
class InputFile:
    """`name` is only ever shown, or read for its suffix. It is never used as a path."""

    name: str
    content: bytes

    @classmethod
    def of(cls, file: "str | Path | InputFile") -> "InputFile":
        if isinstance(file, InputFile):
            return file
        path = Path(file)
        with blaming(str(file)):
            if path.is_dir():
                return cls._bundle(path, [each for each in path.iterdir() if each.is_file()])
            limits.check(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
            if path.suffix.lower() == ".shp":
                beside = [each for each in path.parent.iterdir() if each.stem == path.stem]
                return cls._bundle(
                    path, [each for each in beside if each.suffix.lower() in _SHAPEFILE_PARTS]
                )
            return cls(str(file), path.read_bytes())

    @classmethod
    def _bundle(cls, path: Path, parts: list[Path]) -> "InputFile":
        limits.check(sum(part.stat().st_size for part in parts), limits.MAX_UNZIPPED_BYTES, "bytes")
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for part in parts:
                archive.writestr(part.name, part.read_bytes())
        return cls(str(path), content.getvalue())

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name.replace("\\", "/")).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_zip(self) -> bool:
        return self.content.startswith(b"PK")

    def archive(self) -> zipfile.ZipFile:
        """Python never unpacks more than an archive declares, so the declared size is the test."""
        archive = zipfile.ZipFile(io.BytesIO(self.content))
        size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.MAX_UNZIPPED_BYTES, "bytes when unzipped")
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise SegtopoError("it is protected by a password")
        return archive

    def members(self, *suffixes: str) -> list[str]:
        return [
            name
            for name in self.archive().namelist()
            if name.lower().endswith(suffixes) and not PurePosixPath(name).name.startswith("._")
        ]

    def member(self, name: str) -> "InputFile":
        return InputFile(name, self.archive().read(name))


def only(names: list[str], what: str, wanted: str | None = None) -> str:
    """The one name, or the one that is asked for."""
    chosen = [name for name in names if wanted in (None, name, PurePosixPath(name).stem)]
    if len(chosen) != 1:
        raise SegtopoError(
            f"it holds these {what}s, and one must be chosen{' with --layer' * (what == 'layer')}: {', '.join(names)}"
            if names
            else f"it holds no {what}"
        )
    return chosen[0]


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Report any fault inside the block as a fault of this file."""
    try:
        yield
    except SegtopoError as error:
        raise type(error)(f"{name}: {error}") from error
    except OSError as error:
        raise SegtopoError(f"{name}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise SegtopoError(f"{name}: it is not a whole zip file that can be read") from error
