"""run.py, on a copy of itself, as far as a working pip."""

import runpy
import shutil
import subprocess

import pytest

from segtopo.base.paths import APP


@pytest.fixture
def launcher(tmp_path):
    return runpy.run_path(shutil.copy(APP / "run.py", tmp_path))


def test_a_half_made_environment_is_mended_with_a_linked_python_and_keeps_its_packages(launcher):
    python, environment = launcher["PYTHON"], launcher["ENVIRONMENT"]
    python.parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\nexit 134\n")
    python.chmod(0o755)
    for name in ("mine.txt", "requirements.txt.installed"):
        (environment / name).touch()
    launcher["prepare_environment"]()
    assert python.is_symlink()
    assert str(environment) in subprocess.check_output(
        [python, "-m", "pip", "--version"], text=True
    )
    assert (environment / "mine.txt").exists() and not list(environment.glob("*.installed"))


def test_windows_on_arm_is_told_what_to_use(launcher, monkeypatch):
    monkeypatch.setattr("sysconfig.get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="x64 Python"):
        launcher["main"]([])
