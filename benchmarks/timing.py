"""What the benchmarks share. Import it first: it keeps every library to one core."""

import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

GROUPS = ("white", "black", "asian", "hispanic")


def real_data(name="cities-2020.parquet"):
    return Path(os.environ["SEGTOPO_TEST_DATA"]).resolve() / name


@contextmanager
def cold_cache():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SEGTOPO_CACHE"] = folder
        yield


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_of(runs, work):
    return min(seconds(work) for _ in range(runs))


def peak_megabytes(process="self"):
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def report(name, ours, theirs, target):
    print(f"{name}: {ours:.3f} s against {theirs:.3f} s, {theirs / ours:.1f}× as fast ({target})")
