import os
import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing

import diskcache
import pandas as pd
import pytest

import segtopo
from segtopo import Dataset, Settings
from segtopo.base import cache
from segtopo.base.paths import APP
from segtopo.topology.filtration import Filtration
from tests.invented import diagram, located, several, voronoi


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGTOPO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def sweeps(monkeypatch):
    calls, bars = [], Filtration.bars
    monkeypatch.setattr(Filtration, "bars", lambda self: calls.append(1) or bars(self))
    return calls


def execute(folder, statement, *values):
    with closing(sqlite3.connect(folder / "cache.db")) as database, database:
        database.execute(statement, values)


def test_other_groups_k_or_names_recompute_no_persistence(sweeps):
    frame = several(5)
    segtopo.cluster(Dataset(frame), Settings(groups=["black"]), 2)
    assert len(sweeps) == 10
    renamed = frame.assign(city=frame["city"] + "!")[::-1]
    segtopo.cluster(Dataset(renamed), Settings(groups=["white"], majority=30, scale="none"), 3)
    assert len(sweeps) == 10


def test_content_settings_and_method_version_are_in_the_key(sweeps, monkeypatch):
    frame = voronoi(0)
    diagram(frame, "level-set")
    diagram(frame, "level-set", majority=40)
    diagram(frame, "level-set", "paper")
    diagram(frame.assign(total=frame["total"] + 1), "level-set")
    diagram(frame.set_geometry(frame.translate(10)), "level-set")
    monkeypatch.setattr("segtopo.topology.diagram.METHOD_VERSION", -1)
    diagram(frame, "level-set")
    assert len(sweeps) == 2 * 6


@pytest.mark.parametrize("value", [b"", b"x" * 200, "text", 7])
def test_a_damaged_entry_is_recomputed_and_replaced(folder, sweeps, value):
    expected = located(diagram(voronoi(0)))
    execute(folder, "UPDATE Cache SET value = ?", value)
    assert located(diagram(voronoi(0))) == located(diagram(voronoi(0))) == expected
    assert len(sweeps) == 4


def test_a_damaged_database_is_started_afresh(folder):
    folder.mkdir()
    (folder / "cache.db").write_bytes(b"not a database" * 500)
    assert cache.disk_cached(("key",), lambda: b"first") == b"first"
    assert cache.disk_cached(("key",), lambda: b"second") == b"first"


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    folder.write_text("a file stands where the folder should be")
    assert [cache.disk_cached(("key",), lambda each=each: each) for each in (b"1", b"2")] == [
        b"1",
        b"2",
    ]


class _MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_pickled_row_is_never_loaded(folder, tmp_path):
    cache.disk_cached(("key",), lambda: b"first")
    payload = pickle.dumps(_MakesAFolder(tmp_path / "loaded"))
    execute(folder, "UPDATE Cache SET mode = ?, value = ?", diskcache.core.MODE_PICKLE, payload)
    assert cache.disk_cached(("key",), lambda: b"second") == b"second"
    assert not (tmp_path / "loaded").exists()


def test_the_cache_is_bounded(folder, monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 1_000_000)
    for number in range(300):
        cache.disk_cached((number,), lambda: os.urandom(50_000))
    assert (folder / "cache.db").stat().st_size < 2_000_000


def test_processes_share_the_cache_safely():
    script = (
        "from segtopo.base.cache import disk_cached\n"
        "for n in range(200):\n"
        "    assert disk_cached((n,), lambda: bytes([n]) * 9000) == bytes([n]) * 9000"
    )
    workers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(4)]
    assert [worker.wait() for worker in workers] == [0] * 4
    assert cache.disk_cached((7,), lambda: b"missing") == bytes([7]) * 9000


def test_with_a_warm_cache_the_first_screen_loads_no_slow_library():
    script = (
        "import sys\n"
        "from streamlit.testing.v1 import AppTest\n"
        f"assert not AppTest.from_file({str(APP / 'app.py')!r}, default_timeout=120).run().exception\n"
        "print(*sorted({'sklearn', 'kmedoids', 'pyproj', 'numba', 'geopandas'} & set(sys.modules)))"
    )
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)
    )
    assert (cold.split(), warm.split()) == (["kmedoids", "pyproj", "sklearn"], [])


@pytest.mark.parametrize("algorithm", ["k-medoids", "k-means", "frechet"])
def test_a_clustering_comes_back_from_disk_whole(monkeypatch, algorithm):
    first = segtopo.cluster(Dataset(several(7)), Settings(algorithm=algorithm), 3)
    monkeypatch.setattr("segtopo.compare.fitting.fit", None)
    again = segtopo.cluster(Dataset(several(7)), Settings(algorithm=algorithm), 3)
    pd.testing.assert_frame_equal(again.table(), first.table())
    assert [len(mean) for mean in again.fit.means] == ([4] * 3 if algorithm == "frechet" else [])
