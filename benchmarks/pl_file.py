"""Reading a PL 94-171 archive with 500,000 block rows.

python -m benchmarks.pl_file
"""

from benchmarks.timing import best_of, peak_megabytes, report

# isort: split
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from segtopo.data.importing.pl_file import read_pl

BLOCKS, TRACTS = 500_000, 8_000


def write(path):
    """The tracts come last, so the reader cannot stop early."""
    from tests.bureau import header_line, segment_line

    counts = np.random.default_rng(0).integers(0, 90, (BLOCKS + TRACTS, 5)).tolist()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("kygeo2020.pl", "w") as header:
            for record in range(1, BLOCKS + TRACTS + 1):
                level, geoid = (
                    ("750", f"21{record:013}") if record <= BLOCKS else ("140", f"21{record:09}")
                )
                header.write(f"{header_line(2020, level, record, geoid)}\n".encode("latin-1"))
        with archive.open("ky000012020.pl", "w") as segment:
            for record, row in enumerate(counts, start=1):
                groups = dict(zip(("white", "black", "asian", "hispanic"), row, strict=False))
                line = segment_line(2020, record, SimpleNamespace(total=sum(row), **groups))
                segment.write(f"{line}\n".encode())


def with_pandas(path):
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            pd.read_csv(archive.open(member), sep="|", header=None, encoding="latin-1")


if __name__ == "__main__" and sys.argv[1:]:
    read_pl([Path(sys.argv[1])], sys.argv[2])
    print(f"  Peak memory: {peak_megabytes():.0f} MB (at most 500)")
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "ky2020.pl.zip"))
        theirs = best_of(2, lambda: with_pandas(path))
        for kind in ("tract", "block"):
            report(
                f"Its {kind}s, pandas.read_csv",
                best_of(3, lambda kind=kind: read_pl([path], kind)),
                theirs,
                "2×",
            )
            subprocess.run([sys.executable, "-m", "benchmarks.pl_file", path, kind], check=True)
