"""The package as a user gets it: in a new environment, far from the checkout."""

import os
import subprocess
import sys
import venv

import pytest

from segtopo.base.paths import APP
from tests.browser.driver import serving
from tests.browser.test_clusters_page import painted_map


def test_a_copy_installed_from_the_wheel_or_from_git_serves_and_prints_the_112_cities(
    visit, tmp_path
):
    if not os.environ.get("SEGTOPO_TEST_INSTALL"):
        pytest.skip("SEGTOPO_TEST_INSTALL is not set, and installing downloads packages")
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, APP], check=True
    )
    venv.create(tmp_path / "env", with_pip=True, symlinks=True)
    programs = tmp_path / "env" / "bin"

    def pip(*words):
        subprocess.run([programs / "pip", "-q", *words], check=True, cwd=tmp_path)

    # The second route finds the libraries that the first one installed.
    for package in (*tmp_path.glob("*.whl"), f"git+{APP.as_uri()}"):
        pip("install", "--no-compile", package)
        printed = subprocess.check_output(
            [programs / "segtopo", "cluster"], cwd=tmp_path, text=True
        )
        assert len(printed.splitlines()) == 1 + 112
        with serving(program=[programs / "segtopo"], folder=tmp_path) as address:
            visitor = visit(address)
            visitor.sees("112 cities")
            painted_map(visitor)
            for link in visitor.widget("navigation").get_by_role("link").all():
                visitor.click(link)
                assert visitor.page.get_by_test_id("stException").count() == 0
        pip("uninstall", "--yes", "segtopo")
