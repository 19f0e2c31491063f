"""Metro areas and counties: the bundled results, their names, and fetching them."""

import io
import subprocess
import sys

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import segtopo
from segtopo import SegtopoError
from segtopo.base.paths import APP
from segtopo.data import areas
from segtopo.data.census.places import resolve_county, resolve_metro
from segtopo.figures.city_plan import first_view
from segtopo.sources import catalogue, related
from tests import bureau as mock
from tests.test_structure import page

COUNTS = ["geoid", "total", "white", "black", "asian", "hispanic"]


@pytest.fixture(scope="module")
def metros_2020(real_data):
    return segtopo.read_dataset(real_data / "exact" / "metros-2020.parquet")


@pytest.mark.parametrize(
    ("name", "tracts", "people", "dissimilarity"),
    [("Chicago metro", 2330, 9_618_502, 73.7), ("Milwaukee metro", 450, 1_574_731, 78.4)],
)
def test_expected_values(name, tracts, people, dissimilarity):
    atlas = segtopo.starter_atlas(places="metros")
    assert atlas.cities.loc[name, ["units", "total"]].tolist() == [tracts, people]
    assert atlas.index("dissimilarity", "white", "black")[name] == pytest.approx(
        dissimilarity, abs=0.05
    )


@pytest.mark.parametrize("year", [2020, 2010, 2000])
def test_the_bundled_metro_areas_are_what_the_code_builds(real_data, year):
    frame, shipped = (
        gpd.read_parquet(real_data / "exact" / f"metros-{year}.parquet"),
        segtopo.starter_atlas(year, "metros"),
    )
    assert shipped.names == tuple(sorted(areas.starter_metros())) and len(shipped.names) == 100
    frame["city"] = frame["city"].map(
        {metro.title: metro.place.name for metro in areas.metros().values()}
    )
    np.testing.assert_array_equal(frame.groupby("city")["total"].sum(), shipped.population)
    built = segtopo.build_atlas(segtopo.Dataset(frame[frame["city"].isin(shipped.names[:6])]))
    np.testing.assert_array_equal(shipped.records[: len(built.records)], built.records)
    np.testing.assert_allclose(shipped.traits[:6], built.traits, atol=1e-9)


def test_the_bundled_counties_are_those_of_the_real_metro_areas(metros_2020):
    listed = {metro.title: set(metro.counties) for metro in areas.metros().values()}
    assert all(
        {geoid[:5] for geoid in metro.geoids} == listed[name] for name, metro in metros_2020.items()
    )
    assert len(areas.counties()) == 3143 + 78


def test_a_metro_map_opens_on_where_most_people_live(metros_2020):
    for metro in metros_2020.values():
        view = shapely.box(*first_view(metro))
        assert (
            metro.total[shapely.intersects(view, shapely.centroid(metro.shapes))].sum()
            >= 0.85 * metro.total.sum()
        ), metro.name
    for name in (
        "Riverside-San Bernardino-Ontario, CA",
        "Las Vegas-Henderson-Paradise, NV",
        "Phoenix-Mesa-Chandler, AZ",
    ):
        whole = shapely.box(*shapely.total_bounds(metros_2020[name].shapes))
        assert shapely.box(*first_view(metros_2020[name])).area < whole.area / 4


@pytest.mark.parametrize(
    "words",
    [
        ["cluster"],
        ["traits", "--groups", "B"],
        ["ranking", "--groups", "B"],
        ["distances"],
        ["change", "--groups", "B"],
    ],
    ids=lambda words: words[0],
)
def test_every_command_takes_metro_areas(run, words):
    code, printed, messages = run(*words, "--places", "metros")
    assert code == 0 and "100 U.S. metro areas" in messages
    assert set(pd.read_csv(io.StringIO(printed))["city"]) == set(areas.starter_metros())


def test_a_metro_area_answers_to_its_city_and_its_title_and_not_beside_a_file(run):
    for name in ("chicago", "Chicago, IL", "Chicago metro", "Chicago-Naperville-Elgin, IL-IN-WI"):
        assert "\nChicago metro,black," in run("traits", "--places", "metros", "--city", name)[1]
    assert "cannot go with a file" in run("cluster", "data.parquet", "--places", "metros")[2]
    assert "100 metro areas, sorted" in run("report", "--places", "metros")[1]


@pytest.mark.parametrize(
    ("resolve", "query", "name"),
    [
        (resolve_metro, "chicago", "Chicago metro"),
        (resolve_metro, "Fort Worth, TX", "Dallas metro"),
        (resolve_metro, "portland maine", "Portland metro, ME"),
        (resolve_metro, "Winston-Salem", "Winston-Salem metro"),
        (resolve_metro, "16980", "Chicago metro"),
        (resolve_county, "cook il", "Cook County, IL"),
        (resolve_county, "Orleans Parish, Louisiana", "Orleans Parish, LA"),
        (resolve_county, "dona ana nm", "Doña Ana County, NM"),
        (resolve_county, "Baltimore city, MD", "Baltimore city, MD"),
    ],
)
def test_names_as_people_type_them(resolve, query, name):
    assert resolve(query).name == name


@pytest.mark.parametrize(
    ("resolve", "query", "message"),
    [
        (resolve_metro, "Portland", "several places; try Portland metro, ME; Portland metro, OR"),
        (resolve_metro, "Chicgo", "not a metro area; try Chicago metro"),
        (
            resolve_county,
            "Baltimore, MD",
            "several places; try Baltimore County, MD; Baltimore city, MD",
        ),
    ],
)
def test_a_doubtful_name_lists_candidates(resolve, query, message):
    with pytest.raises(SegtopoError, match=message):
        resolve(query)


def test_every_bundled_name_resolves_to_itself():
    assert all(resolve_metro(name) == place for name, place in areas.starter_metros().items())


def test_a_city_leads_to_its_metro_area_and_back():
    assert [
        related.counterpart(name) for name in ("Oakland, CA", "Dallas metro", "Anchorage, AK")
    ] == ["San Francisco metro", "Dallas, TX", None]
    assert (
        related.metro_around("Bronx", segtopo.new_york().city("Bronx (adults)")).place.name
        == "New York metro"
    )


@pytest.mark.parametrize(
    "script", ["app.py", "pages/City.py", "pages/Compare.py", "pages/Measures.py"]
)
def test_the_switch_works_on_every_page(script):
    app = page(script, places="metros")
    shown = " ".join(each.value for each in app.caption)
    assert "100 U.S. metro areas" in shown and "112 U.S. cities" not in shown


def test_the_first_screen_opens_only_the_atlas_that_it_shows():
    script = (
        "import sys\n"
        "def hook(event, given):\n"
        "    if event == 'open' and str(given[0]).endswith('.parquet'): print(given[0])\n"
        "sys.addaudithook(hook)\n"
        "from streamlit.testing.v1 import AppTest\n"
        f"assert not AppTest.from_file({str(APP / 'app.py')!r}, default_timeout=120).run().exception"
    )
    opened = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert {path.rpartition("/")[2] for path in opened} == {"atlas-cities-2020.parquet"}


def test_a_metro_area_in_three_states_and_a_county_through_the_stand_in(run, bureau, metros_2020):
    real = metros_2020.frame
    for fips in ("17", "18", "55"):
        bureau.files |= mock.state_files(2020, real[real["geoid"].str.startswith(fips)])
    code, printed, messages = run("fetch", "--metro", "chicago", "--county", "Milwaukee County, WI")
    assert code == 0, messages
    assert (
        "Chicago metro,2330,9618502," in printed and '"Milwaukee County, WI",301,939489,' in printed
    )
    (chicago,) = (
        next(each for each in catalogue.saved()[0] if each.names == ("Chicago metro",))
        .load()
        .values()
    )
    assert [state.code for state in chicago.place.states] == ["IL", "IN", "WI"]
    np.testing.assert_array_equal(
        chicago.counts, metros_2020["Chicago-Naperville-Elgin, IL-IN-WI"].counts
    )
    twinned = catalogue.national(2020, "metros").load()
    pd.testing.assert_frame_equal(
        segtopo.traits(twinned), segtopo.traits(segtopo.starter_atlas(2020, "metros"))
    )


def test_cook_county_in_2000_from_the_real_table(bureau, real_data):
    table = pd.read_csv(real_data / "census-files" / "pl_2000_il_tract.csv", dtype={"GEO_ID": str})
    table = table.rename(columns=mock.VARIABLES[2000]).assign(geoid=table["GEO_ID"].str[9:])[COUNTS]
    shapes = gpd.read_file(real_data / "census-files" / "tl_2010_17031_tract00.zip").rename(
        columns={"CTIDFP00": "geoid"}
    )
    bureau.files |= mock.state_files(2000, shapes[["geoid", "geometry"]].merge(table))
    for name, content in mock.pl_members(2000, table).items():
        bureau.files[f"/census_2000/datasets/redistricting_file--pl_94-171/Illinois/{name}.zip"] = (
            mock.zipped({name: content})
        )
    cook = segtopo.fetch(counties=["Cook County, IL"], year=2000)
    assert table["total"].sum() == 12_419_293
    assert (len(cook.frame), cook.population.item()) == (1344, 5_376_741)


def test_a_county_that_did_not_exist_yet_is_found_by_its_limits_of_2020(bureau):
    def colorado(year, counties):
        tracts = mock.units(year, "tract")
        return mock.state_files(
            year, tracts.assign(geoid=np.array(counties) + tracts["geoid"].str[5:])
        )

    bureau.files |= colorado(2020, ["08014"] * 4 + ["08013"] * 11) | colorado(
        2000, ["08001"] * 2 + ["08013"] * 13
    )
    found = segtopo.fetch(counties=["Broomfield, CO", "Boulder, CO"], year=2000)
    assert [geoid[:5] for geoid in found.city("Broomfield County").geoids] == ["08001"] * 2 + [
        "08013"
    ] * 2
    assert len(found.city("Boulder County")) == 11


@pytest.mark.parametrize(
    ("asked", "shown"),
    [("Denver-Aurora-Lakewood, CO", "Denver metro"), ("houston", "Houston, TX")],
)
def test_a_link_may_name_a_place_as_the_command_line_does(asked, shown):
    app = page("pages/City.py", city=asked)
    assert not app.warning and app.title[0].value.startswith(shown)
