"""Building at scale: many cores, a Dask cluster, bad cities and interruptions."""

import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
import shapely

import segtopo
from segtopo.topology.filtration import Filtration
from tests.browser.driver import free_port, running
from tests.invented import several, units
from tests.waiting import until


@pytest.fixture(autouse=True)
def _cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGTOPO_CACHE", str(tmp_path / "cache"))


def assert_same(first, second):
    for array in ("records", "ratios", "rings", "traits"):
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


def test_a_fault_of_our_own_stops_the_build_and_blames_no_city(monkeypatch):
    monkeypatch.setattr(Filtration, "bars", lambda self: [][0])
    with pytest.raises(IndexError):
        segtopo.build_atlas(segtopo.Dataset(several(2)), on_failure=lambda *_: None)


@pytest.mark.parametrize("victim", ["worker", "parent"])
def test_a_kill_leaves_no_traceback_and_no_worker(tmp_path, victim):
    several(200).to_parquet(tmp_path / "data")
    command = [
        sys.executable,
        "-m",
        "segtopo",
        "build",
        tmp_path / "data",
        "--chance",
        "--jobs",
        "2",
    ]
    with psutil.Popen(
        [*command, "--out", tmp_path / "atlas"], stderr=subprocess.PIPE, text=True
    ) as build:
        until((tmp_path / "cache" / "cache.db").exists)
        workers = [each for each in build.children() if "LokyProcess" in " ".join(each.cmdline())]
        (workers[0] if victim == "worker" else build).kill()
        code = build.wait(60)
        # The pipe closes only when every process that shares it has ended.
        messages = build.communicate(timeout=60)[1]
    assert len(workers) == 2 and "Traceback" not in messages
    assert victim == "parent" or (code == 1 and "a worker was killed" in messages)


def test_an_output_that_cannot_be_written_is_refused_before_the_work(run, tmp_path, monkeypatch):
    several(2).to_parquet(tmp_path / "data")
    monkeypatch.setattr(Filtration, "bars", lambda self: pytest.fail("the work began"))
    # No file can be made in /proc, even by root.
    code, _, messages = run("build", tmp_path / "data", "--out", "/proc/atlas")
    assert code == 1 and messages.startswith("segtopo: /proc/atlas: ")


def test_a_dask_scheduler_without_segtopo_is_named(run, tmp_path):
    several(2).to_parquet(tmp_path / "data")
    (tmp_path / "segtopo.py").write_text("raise ModuleNotFoundError('segtopo')")
    port = free_port()
    scheduler = [
        sys.executable,
        "-m",
        "distributed.cli.dask_scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        port,
    ]
    with running(
        [*scheduler, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"], port, folder=tmp_path
    ):
        code, _, messages = run(
            "build",
            tmp_path / "data",
            "--out",
            tmp_path / "atlas",
            "--scheduler",
            f"127.0.0.1:{port}",
        )
    assert code == 1 and "each of its workers, needs segtopo" in messages
