"""The 100 metro areas: level-set against cubical on a cold cache, and a click on the largest.

python -m benchmarks.metros
"""

from benchmarks.timing import real_data

# isort: split
from statistics import median

import geopandas as gpd
from playwright.sync_api import sync_playwright

from benchmarks.pages import click_to_paint
from benchmarks.persistence import ours
from segtopo import Settings
from tests.browser.driver import Visit, launch, serving

FILES = {
    "New York, NY": real_data(),
    "New York-Newark-Jersey City, NY-NJ-PA": real_data("exact/metros-2020.parquet"),
}


def click(browser, city):
    with serving("--data", FILES[city]) as address:
        visitor = Visit(browser, f"{address}/City?city={city}")
        bars = visitor.page.locator(".bar").all()[1:16] * 3
        taken = median(click_to_paint(visitor, bar, "#core") for bar in bars)
        visitor.page.close()
    return taken


if __name__ == "__main__":
    frame = gpd.read_parquet(real_data("exact/metros-2020.parquet")).drop(columns="other")
    cubical, level_set = (ours(frame, Settings(name)) for name in ("cubical", "level-set"))
    print(
        f"Level-set {level_set:.1f} s, cubical {cubical:.1f} s: {level_set / cubical:.1f}× as long (at most 2×)"
    )
    with sync_playwright() as playwright, launch(playwright) as browser:
        city, metro = (click(browser, name) for name in FILES)
    print(
        f"A click: metro {metro:.3f} s, city {city:.3f} s: {metro / city:.1f}× as long (at most 2×)"
    )
