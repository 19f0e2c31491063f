import os
import sys
from pathlib import Path

import pytest

import segtopo
from segtopo.cli import main
from tests import bureau as mock


def pytest_configure():
    # The workers that pytest starts fill the cores already, so each keeps to one thread.
    for library in ("OMP", "OPENBLAS"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")
    parser.addoption("--browser", action="store_true", help="also run the tests in Chromium")


def pytest_ignore_collect(collection_path, config):
    return True if collection_path.name == "browser" and not config.getoption("--browser") else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEGTOPO_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SEGTOPO_HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("SEGTOPO_DATA", "CENSUS_API_KEY", "SEGTOPO_CENSUS_MIRROR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def _own_main_module(monkeypatch):
    """`AppTest` leaves a page as `__main__`, which a process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("SEGTOPO_TEST_DATA"):
        pytest.skip("SEGTOPO_TEST_DATA does not name a folder of real tracts")
    return Path(os.environ["SEGTOPO_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def cities_2020(real_data):
    return segtopo.read_dataset(real_data / "exact" / "cities-2020.parquet")


@pytest.fixture
def run(capsys):
    """Run a command in this process. Returns its exit code, output and messages."""

    def run_command(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run_command


@pytest.fixture(scope="session")
def kentucky():
    return mock.kentucky()


@pytest.fixture
def waits(monkeypatch):
    """Each wait of a fetch, in seconds, none of which is really waited."""
    waited = []
    monkeypatch.setattr("segtopo.data.census.transfer.sleep", waited.append)
    return waited


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGTOPO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def bureau(kentucky, home, waits, monkeypatch):
    """A stand-in for the Census Bureau, set as the mirror, and an empty data folder."""
    with mock.bureau(dict(kentucky)) as running:
        monkeypatch.setenv("SEGTOPO_CENSUS_MIRROR", running.address)
        yield running
