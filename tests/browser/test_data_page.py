import pandas as pd
import pytest
from playwright.sync_api import expect

from tests import bureau as mock
from tests.browser.driver import serving
from tests.invented import voronoi
from tests.waiting import until

AWKWARD = ["<img src=x onerror=alert(1)>", "=1+1", "**a**", "../a"]


@pytest.fixture(scope="module")
def shared_server():
    with serving(SEGTOPO_ALLOW_WRITES="0") as address:
        yield address


def upload(visitor, **files):
    for key, path in files.items():
        with visitor.rerun():
            visitor.widget(key).locator("input").set_input_files(path)
        expect(visitor.widget(key)).to_contain_text(path.name[:4])


def press(visitor, label):
    visitor.click(visitor.page.get_by_role("button", name=label, exact=True))


def follow(visitor, label):
    visitor.click(visitor.page.get_by_role("link", name=label).first)


@pytest.mark.parametrize("table", ["DECENNIALPL2020.P2-Data.csv", "il2020.pl_COMBINED_TRACT.csv"])
def test_cook_county_by_upload_which_others_cannot_see(visit, shared_server, real_data, table):
    folder, visitor = real_data / "census-files", visit(f"{shared_server}/Data?tab=import")
    upload(visitor, shapes=folder / "tl_2020_17031_tract20.zip", counts=folder / table)
    visitor.page.get_by_label("Name of the city").fill("Cook County")
    with visitor.rerun():
        visitor.page.keyboard.press("Enter")
    press(visitor, "Import")
    visitor.sees("Temporary.")
    visitor.sees(
        "1,332 units, 5,275,541 people: 2,135,243 White, 1,185,601 Black, 408,691 Asian, 1,382,778 Hispanic"
    )
    follow(visitor, "Open Cook County")
    expect(visitor.page.locator(".units path")).to_have_count(1332)
    visitor.tab("Among the 112")
    expect(visitor.page.get_by_role("link", name="Philadelphia, PA")).to_be_visible()
    visit(visitor.page.url).sees("There is no city named “Cook County”")


def test_an_error_opens_its_control_and_the_preview_is_corrected_before_the_import(visit, tmp_path):
    frame = voronoi(1).drop(columns="city").rename(columns={"total": "all", "black": "b"})
    frame.set_crs(None, allow_override=True).to_parquet(tmp_path / "town.parquet")
    with serving(SEGTOPO_HOME=str(tmp_path / "home")) as address:
        visitor = visit(f"{address}/Data?tab=import")
        page = visitor.page
        upload(visitor, shapes=tmp_path / "town.parquet")
        visitor.sees("name one with “Coordinate system”")
        page.get_by_label("Coordinate system").fill("EPSG:32616")
        with visitor.rerun():
            page.keyboard.press("Enter")
        visitor.sees("choose among them under “Group columns”")
        assert "--" not in page.get_by_test_id("stAlert").inner_text()
        visitor.select("column-Total", "all")
        visitor.sees("Columns not used: b.")
        expect(page.locator(".units path")).to_have_count(60)
        assert not list(tmp_path.rglob("home/**/*.parquet"))
        visitor.tab("What is here")
        visitor.tab("Bring your own files")
        visitor.sees("Using town.parquet")
        visitor.sees(f"{frame['all'].sum():,} people: {frame['white'].sum():,} White.")
        press(visitor, "Import")
        visitor.sees("Kept in the data folder")
        voronoi(2, 25).drop(columns="city").to_crs(4326).to_file(tmp_path / "next.geojson")
        upload(visitor, shapes=tmp_path / "next.geojson")
        visitor.sees("In all, 25 units")
        expect(page.get_by_label("Coordinate system")).to_have_value("")
        visit(f"{address}/City?city=town").sees("town: the shape")


def test_a_link_keeps_its_data_through_a_second_import_a_rename_and_a_removal(visit, tmp_path):
    with serving(SEGTOPO_HOME=str(tmp_path / "home")) as address:
        visitor = visit(f"{address}/Data?tab=import")
        for count in (20, 30):
            (folder := tmp_path / str(count)).mkdir()
            voronoi(1, count).drop(columns="city").to_file(folder / "town.geojson")
            upload(visitor, shapes=folder / "town.geojson")
            visitor.sees(f"In all, {count} units")
            press(visitor, "Import")
        first, second = (visitor.widget(f"card-imported-town{end}-None") for end in ("", "-2"))
        link = f"{address}/City?data=imported-town&city=town"
        visitor.page.bring_to_front()
        first.get_by_role("button", name="Rename").click()
        visitor.page.get_by_role("textbox", name="New name").fill("Old town")
        press(visitor, "Save the name")
        expect(first).to_contain_text("Old town")
        visitor.page.keyboard.press("Escape")
        expect(visit(link).page.locator(".units path")).to_have_count(20)
        visitor.page.bring_to_front()
        first.get_by_role("button", name="Remove").click()
        press(visitor, "Remove it")
        expect(first).to_have_count(0)
        visit(link).sees("The data that this link names is not on this machine")
        assert len(list((tmp_path / "home").rglob("removed/*/town.parquet"))) == 1
        (tmp_path / "home" / "datasets" / "town-2.parquet").unlink()
        visitor.page.bring_to_front()
        visitor.tab("What is here")
        visitor.tab("Bring your own files")
        expect(second).to_have_count(0)


def test_on_a_shared_server_every_upload_keeps_its_button_and_says_who_can_see_it(visit, tmp_path):
    with serving(
        "--host", "0.0.0.0", "--allow-writes", SEGTOPO_HOME=str(tmp_path / "home")
    ) as address:
        visitor = visit(f"{address}/Data?tab=import")
        for name, count in (("aville", 20), ("bville", 30)):
            voronoi(1, count).drop(columns="city").to_file(tmp_path / f"{name}.geojson")
            upload(visitor, shapes=tmp_path / f"{name}.geojson")
            press(visitor, "Import")
        expect(visitor.page.get_by_text("Other visitors cannot see it")).to_have_count(2)
        visitor.click(
            visitor.widget("card-upload-aville-None").get_by_role("button", name="Keep it")
        )
        expect(visitor.widget("card-imported-aville-None")).to_contain_text(
            "Anyone who opens this app can see it"
        )
        expect(visitor.page.get_by_text("Other visitors cannot see it")).to_have_count(1)


def test_a_city_without_tracts_is_fetched_with_one_button(visit, tmp_path):
    with (
        mock.bureau(mock.kentucky()) as bureau,
        serving(SEGTOPO_HOME=str(tmp_path), SEGTOPO_CENSUS_MIRROR=bureau.address) as address,
    ):
        visitor = visit(f"{address}/City?city=Louisville, KY")
        assert bureau.asked == []
        press(visitor, "Fetch its tracts from the Census Bureau")
        expect(visitor.page.locator(".units path")).to_have_count(6)
        visitor.sees("Shown from: Census tracts, 2020")
        visitor.sees("As fetched from the Bureau: Louisville, KY")
        expect(visitor.page.get_by_role("link", name="Its metro area")).to_be_visible()
        visitor = visit(f"{address}/Data?tab=fetch")
        for typed, answer in (
            ("oak grove ky", "names several places"),
            ("st matthews ky", "Open St. Matthews, KY"),
        ):
            visitor.widget("fetch-cities").locator("textarea").fill(typed)
            press(visitor, "Fetch these places")
            visitor.sees(answer)


@pytest.mark.parametrize(("options", "buttons"), [([], 0), (["--allow-writes"], 1)])
def test_visitors_through_a_proxy_cannot_fetch_unless_allowed(visit, options, buttons):
    with serving(*options) as address:
        # Chromium resolves any name under .localhost to loopback, and sends it as the host.
        visitor = visit(address.replace("127.0.0.1", "public.localhost") + "/Data?tab=fetch")
        expect(visitor.page.get_by_role("button", name="Fetch all 112")).to_have_count(buttons)
        visitor.sees("No key is needed")


def test_a_fetch_says_its_size_and_can_be_cancelled_and_resumed(visit, tmp_path):
    with (
        mock.bureau(mock.kentucky()) as bureau,
        serving(SEGTOPO_HOME=str(tmp_path), SEGTOPO_CENSUS_MIRROR=bureau.address) as address,
    ):
        bureau.faulty, bureau.faults = "pl.zip", [(429, "600")]
        visitor = visit(f"{address}/City?city=Louisville, KY")
        visitor.page.get_by_role("button", name="Fetch its tracts").click()
        visitor.sees("Downloading about 0.1 MB")
        visitor.sees("Waiting 600 s")
        visitor.click(visitor.page.get_by_role("button", name="Cancel").filter(visible=True))
        visitor.sees("This map is a sketch.")
        # The cancelled run ends at its next report, which can come after the page is redrawn.
        until(lambda: not any(tmp_path.rglob("*.part")))
        assert not any(tmp_path.rglob("*.parquet"))
        press(visitor, "Fetch its tracts from the Census Bureau")
        expect(visitor.page.locator(".units path")).to_have_count(6)


def test_awkward_names_stay_text(visit, tmp_path):
    frame = pd.concat([voronoi(seed, 20, city=name) for seed, name in enumerate(AWKWARD)])
    half = frame.pop("black") // 2
    frame = frame.drop(columns="white").assign(
        name=AWKWARD[0], **{name: half // (1 + n) for n, name in enumerate(AWKWARD)}
    )
    frame.attrs = {"title": AWKWARD[0], "source": "**a** {{ 7*7 }} www.example.org :smile:"}
    frame.to_parquet(tmp_path / "awkward.parquet")
    with serving("--data", tmp_path / "awkward.parquet") as address:
        visitor = visit(address)
        page = visitor.page
        for name in AWKWARD:
            expect(page.locator(".cards")).to_contain_text(name)
            expect(visitor.widget("continuum")).to_contain_text(name)
            expect(visitor.widget("groups")).to_contain_text(name)
        visitor.sees("**a** {{ 7*7 }}")
        expect(page.locator(".profile")).to_contain_text(f"{AWKWARD[0]} share")
        expect(visit(f"{address}/Measures?x=share").widget("two-figures")).to_contain_text(
            f"{AWKWARD[0]} share"
        )
        assert "'=1+1" in set(pd.read_csv(visitor.download("Clusters as CSV").path())["city"])
        for name in AWKWARD:
            visitor = visit(
                f"{address}/City?tab=downloads&feature=0&"
                + "&".join(f"{key}={name.replace('+', '%2B')}" for key in ("city", "group"))
            )
            page = visitor.page
            expect(page.locator("h1")).to_have_text(
                f"{name}: the shape of its {name} neighbourhoods"
            )
            page.locator(".map").hover()
            expect(page.locator(".tip")).to_contain_text(AWKWARD[0])
            web_map = visitor.download("Web map as HTML")
            assert set(web_map.suggested_filename) <= set("abcdefghijklmnopqrstuvwxyz1-.")
            assert not any(
                raw in web_map.path().read_text() for raw in ("<img src=x", "\\u003cimg", " 49 ")
            )
            assert page.locator("img[src=x], a[href*='example.org']").count() == 0
