"""The package as a user gets it: in a new environment, far from the checkout."""

import os
import subprocess
import sys
import venv

import pytest

from segtopo.paths import APP
from tests.browser.driver import serving
from tests.browser.test_clusters_page import painted_map


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_serves_and_prints_the_112_cities(route, visit, tmp_path):
    if not os.environ.get("SEGTOPO_TEST_INSTALL"):
        pytest.skip("SEGTOPO_TEST_INSTALL is not set, and installing downloads packages")
    package = f"git+{APP.as_uri()}"
    if route == "wheel":
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, APP]
        subprocess.run(build, check=True)
        (package,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    subprocess.run([programs / "pip", "install", "-q", package], check=True, cwd=tmp_path)

    printed = subprocess.check_output([programs / "segtopo", "cluster"], cwd=tmp_path, text=True)
    assert len(printed.splitlines()) == 1 + 112
    with serving(program=[programs / "segtopo"], folder=tmp_path) as address:
        visitor = visit(address)
        visitor.sees("112 cities")
        painted_map(visitor)
        for link in visitor.widget("navigation").get_by_role("link").all():
            link.click()
            visitor.settle()
            assert visitor.page.get_by_test_id("stException").count() == 0
