"""Building at scale: many cores, a Dask cluster, bad cities and interruptions."""

import os
import signal

import numpy as np
import pandas as pd
import pytest
import shapely

import segtopo
from segtopo.topology.filtration import Filtration
from tests.invented import several, units


@pytest.fixture(autouse=True)
def _cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGTOPO_CACHE", str(tmp_path / "cache"))


def assert_same(first, second):
    for array in ("records", "ratios", "rings"):
        np.testing.assert_array_equal(getattr(first, array), getattr(second, array))
    for table in ("cities", "counts", "indices"):
        pd.testing.assert_frame_equal(getattr(first, table), getattr(second, table))


def built_alone(dataset, monkeypatch, tmp_path):
    monkeypatch.setenv("SEGTOPO_CACHE", str(tmp_path / "another cache"))
    return segtopo.build_atlas(dataset)


def test_two_cores_give_the_same_atlas(monkeypatch, tmp_path):
    dataset = segtopo.Dataset(several(8))
    assert_same(segtopo.build_atlas(dataset, jobs=2), built_alone(dataset, monkeypatch, tmp_path))


@pytest.mark.parametrize("killing", [False, True], ids=["whole", "one worker killed"])
def test_a_dask_cluster_gives_the_same_atlas(monkeypatch, tmp_path, killing):
    distributed = pytest.importorskip("distributed")
    dataset, killed = segtopo.Dataset(several(40)), []
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster:
        victim = cluster.workers[0].pid

        def progress(done, _):
            if killing and done == 5:
                killed.append(os.kill(victim, signal.SIGKILL))

        atlas = segtopo.build_atlas(dataset, progress=progress, scheduler=cluster.scheduler_address)
    assert len(killed) == killing
    assert_same(atlas, built_alone(dataset, monkeypatch, tmp_path))


def test_one_bad_city_is_reported_and_the_rest_are_built(run, tmp_path):
    vast = units(
        [shapely.box(0, 0, 1e3, 1e3), shapely.box(6e5, 6e5, 6.01e5, 6.01e5)], [90, 90], city="Vast"
    )
    pd.concat([several(3), vast]).to_parquet(tmp_path / "data.parquet")
    code, _, messages = run("build", tmp_path / "data.parquet", "--out", tmp_path / "atlas")
    assert code == 0 and "Left out Vast" in messages and "3 of 4 cities" in messages
    assert segtopo.read_atlas(tmp_path / "atlas").names == ("City 0", "City 1", "City 2")


def test_an_interrupted_build_resumes_from_the_cache(monkeypatch):
    def interrupt(done, _):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        segtopo.build_atlas(segtopo.Dataset(several(4)), progress=interrupt)
    sweeps, bars = [], Filtration.bars
    monkeypatch.setattr(Filtration, "bars", lambda self: sweeps.append(1) or bars(self))
    segtopo.build_atlas(segtopo.Dataset(several(4)))
    assert len(sweeps) == 6 * 2  # The last city's six methods and two groups.
