import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Visit, launch, serving


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright, launch(playwright) as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def full_server(browser, real_data):
    files = [("--data", real_data / "exact" / f"cities-{year}.parquet") for year in (2020, 2010)]
    with serving(*files[0], *files[1]) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Open an address. No visit may reach outside, raise in the page or show an exception."""
    visits = []

    def open_address(address, **options):
        visits.append(Visit(browser, address, **options))
        return visits[-1]

    yield open_address
    for each in visits:
        exceptions = each.page.get_by_test_id("stException").count()
        each.page.close()
        assert (each.outside_requests, each.errors, exceptions) == ([], [], 0)
