"""One area followed through three censuses, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import segtopo
from segtopo.figures.chronicle import Chronicle
from tests import bureau as mock
from tests.browser.driver import serving
from tests.browser.test_product import serious_problems

YEARS, CITY = (2000, 2010, 2020), "Oakland, CA"


@pytest.fixture(scope="module")
def oakland(real_data):
    files = [real_data / "exact" / f"cities-{year}.parquet" for year in YEARS]
    chronicle = Chronicle(
        list(map(segtopo.read_dataset, files)), CITY, "black", segtopo.Settings().method, 50
    )
    with serving(*(word for file in files for word in ("--data", file))) as address:
        yield f"{address}/City?city={CITY}&view=history", chronicle


def each(page, selector, attribute):
    return page.locator(selector).evaluate_all(
        f"all => all.map(one => one.getAttribute('{attribute}'))"
    )


def expect_area(page, chronicle, area):
    rows = chronicle.table().query("area == @area")
    expect(page.locator(".sentence")).to_have_text(
        f"Area {area}: {rows['name'].iloc[0]}. {rows['description'].iloc[0]}"
    )
    for part in (".band", "tr"):
        expect(page.locator(f"{part}.selected")).to_have_attribute("data-bar", str(area))
    outlines = each(page, ".marks .core", "d")
    assert [bool(outline) for outline in outlines] == [*(rows["zones"] > 0), True]
    return outlines


def test_an_area_is_followed_across_three_years_from_a_map_the_chart_or_the_table(oakland, visit):
    address, chronicle = oakland
    visitor, history = visit(address), chronicle.history
    page = visitor.page
    expect(page.locator("figcaption")).to_have_text(
        [*(f"Black share, {year}" for year in YEARS), "Gained and lost, 2000 to 2020"]
    )
    zone = (history.area == 1).all(axis=0).argmax()
    unit = (history.zones.of_unit[-1] == zone).argmax()
    visitor.click(page.locator(f'[data-panel="0"] [data-unit="{unit}"]'))
    assert len(set(expect_area(page, chronicle, 2)[:3])) == 3
    expect(page.locator(".tip")).to_contain_text(re.compile("2000: .*2010: .*2020: ", re.S))
    visitor.click(page.locator('.band[data-bar="1"]'))
    expect_area(page, chronicle, 1)
    visitor.click(page.locator('tr[data-bar="3"]'))
    expect_area(page, chronicle, 3)
    assert serious_problems(page, ".st-key-history-view") == []

    whole = each(page, ".ground", "viewBox")
    page.get_by_role("button", name="Zoom in").click()
    page.locator('[data-panel="1"]').press("ArrowLeft")
    (moved,) = set(each(page, ".ground", "viewBox"))
    assert moved not in whole
    expect(page).to_have_url(re.compile("zoom="))
    expect_area(visit(page.url).page, chronicle, 3)


def test_the_level_and_the_years_are_controls_and_the_shapes_download(oakland, visit):
    address, chronicle = oakland
    visitor = visit(address)
    features = json.loads(visitor.download("Areas as GeoJSON").path().read_text())["features"]
    assert [one["properties"]["people"] for one in features] == chronicle.table()["people"].tolist()
    visitor.select("span", "2010 to 2020")
    visitor.sees("On the same ground, Black residents fell from 22,711 to 18,382.")
    visitor.sees("111 common zones")
    visitor.slide("level", -1)
    visitor.sees("All areas that are at least 49% Black")


def test_one_click_fetches_the_years_that_a_city_lacks(visit, kentucky, tmp_path):
    with (
        mock.bureau(dict(kentucky)) as bureau,
        serving(SEGTOPO_CENSUS_MIRROR=bureau.address, SEGTOPO_HOME=str(tmp_path)) as address,
    ):
        visitor = visit(f"{address}/City?city=Louisville, KY&view=history")
        visitor.sees("Other levels need the tracts.")
        visitor.click(visitor.page.get_by_role("button", name="Fetch 2000, 2010 and 2020"))
        expect(visitor.page.locator("figcaption")).to_have_count(4)
