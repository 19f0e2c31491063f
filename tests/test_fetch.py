import io
import logging
import runpy
import subprocess
import sys
import traceback

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

import segtopo
from segtopo import SegtopoError
from segtopo.base.paths import APP
from segtopo.data import areas
from segtopo.data.census import download, places, state_files
from segtopo.data.importing.pl_file import read_pl
from segtopo.sources import catalogue
from tests import bureau as mock

COLUMNS = ["geoid", "total", "white", "black", "asian", "hispanic"]


@pytest.fixture(params=["files", "api"])
def route(request, bureau, monkeypatch):
    bureau.faulty = "pl.zip"
    if request.param == "api":
        bureau.faulty = "/dec/pl"
        monkeypatch.setenv("SEGTOPO_CENSUS_API", bureau.address)
        monkeypatch.setenv("CENSUS_API_KEY", mock.KEY)
    return request.param


@pytest.mark.parametrize("year", [2020, 2010, 2000])
@pytest.mark.parametrize("level", ["tract", "block-group"])
def test_fetch_end_to_end(run, bureau, route, tmp_path, year, level):
    options = ["--year", year, "--level", level, "--out", tmp_path / "out.parquet"]
    code, _, messages = run("fetch", "--city", "louisville ky", *options)
    assert code == 0, messages
    dataset = segtopo.read_dataset(tmp_path / "out.parquet")
    expected = mock.units(year, level)[: 6 if level == "tract" else 12]
    assert (dataset.names, dataset.provenance.year) == (("Louisville, KY",), year)
    assert dataset.frame[COLUMNS].to_numpy().tolist() == expected[COLUMNS].to_numpy().tolist()
    assert set(dataset.frame["other"]) == {12}
    assert list(dataset.frame.get("group_quarters", [])) == list(expected.get("group_quarters", []))
    assert (dataset.places[0].kind, dataset.places[0].codes) == ("city", ("2148000", "2148006"))
    assert any("/dec/pl" in path for path in bureau.asked) == (route == "api")
    assert any("pl.zip" in path for path in bureau.asked) == (route == "files")
    asked = len(bureau.asked)
    assert run("fetch", "--city", "St. Matthews, Kentucky", *options)[0] == 0
    assert len(bureau.asked) == asked


def test_the_papers_rule_takes_every_unit_that_intersects(bureau):
    assert len(segtopo.fetch(["Louisville"], rule="intersects").frame) == 9


@pytest.mark.parametrize("year", [2020, 2010, 2000])
@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("saint matthews ky", "St. Matthews, KY"),
        ("canon, KY", "Cañon-Clarke County, KY"),
        ("Oak Grove CDP, KY", "Oak Grove CDP, KY"),
        ("2100001", "Oak Grove city, KY"),
        ("Louisville/Jefferson County, KY", "Louisville, KY"),
    ],
)
def test_names_as_people_type_them(bureau, year, query, name):
    assert segtopo.fetch([query], year).names == (name,)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("oak grove ky", "several places; try Oak Grove city, KY; Oak Grove CDP, KY"),
        ("st mathews ky", "not a Census place in Kentucky; try St. Matthews, KY"),
        ("Chicgo", "needs its state.*; try Chicago, IL"),
    ],
)
def test_a_doubtful_name_lists_candidates_before_any_large_download(bureau, query, message):
    with pytest.raises(SegtopoError, match=message):
        segtopo.fetch([query])
    assert all("place" in path for path in bureau.asked)


@pytest.mark.parametrize(
    ("query", "listed", "code"),
    [
        ("st louis mo", "St. Louis", "2965000"),
        ("nashville", "Nashville-Davidson metropolitan government (balance)", "4752006"),
        ("Indianapolis, Indiana", "Indianapolis city (balance)", "1836003"),
        ("honolulu hi", "Urban Honolulu", "1571550"),
        ("urban honolulu, hawaii", "Urban Honolulu", "1571550"),
        ("washington dc", "Washington", "1150000"),
        ("Ventura, CA", "San Buenaventura (Ventura)", "0665042"),
        ("San Buenaventura, CA", "San Buenaventura (Ventura)", "0665042"),
        ("Paso Robles, CA", "El Paso de Robles (Paso Robles)", "0622300"),
        ("new york", "New York", "3651000"),
        ("Charleston West Virginia", "Charleston", "5414600"),
    ],
)
def test_awkward_cities_resolve_to_their_census_places(query, listed, code):
    place = places.resolve(query, pd.DataFrame({"code": [code], "name": [listed], "kind": [""]}))
    assert (place.codes, place.states[0].fips) == ((code,), code[:2])


def test_louisville_is_both_of_its_real_places(bureau, real_data):
    real = (real_data / "census-files/tl_2019_21_place.zip").read_bytes()
    bureau.files["/geo/tiger/GENZ2020/shp/cb_2020_21_place_500k.zip"] = real
    limits = state_files.place_limits(download.Bureau(), places.split("Louisville")[1])
    found = limits[limits["code"].isin(places.resolve("louisville ky", limits).codes)]
    expected = gpd.read_parquet(real_data / "places.parquet").query("city == 'Louisville, KY'")
    assert found.to_crs(5070).area.sum() == pytest.approx(
        expected.to_crs(5070).area.sum(), rel=0.01
    )


@pytest.mark.parametrize(
    ("kind", "level", "rows"),
    [("tract", "140", 7), ("block group", "150", 28), ("block", "750", 569)],
)
def test_the_bureaus_own_pl_sample(real_data, kind, level, rows):
    folder = real_data / "census-files" / "ri2018_2020Style.pl"
    members = {file.name: file.read_bytes() for file in folder.iterdir()}
    found = read_pl([io.BytesIO(mock.zipped(members))], kind)
    header = [
        line.split("|") for line in members["rigeo2018_2020Style.pl"].decode("latin-1").splitlines()
    ]
    assert len(found) == rows
    population = {fields[9]: int(fields[90]) for fields in header if fields[2] == level}
    assert dict(zip(found["geoid"], found["total"], strict=True)) == population


@pytest.mark.parametrize("fault", [429, 503, "html", "half", "dropped"])
def test_a_passing_fault_is_retried(bureau, route, fault):
    bureau.faults = [fault, fault]
    assert len(segtopo.fetch(["Louisville"]).frame) == 6
    assert not bureau.faults


@pytest.mark.parametrize("fault", [403, 429, 204, "html", "half", "dropped"])
def test_a_lasting_fault_names_the_address_keeps_nothing_and_hides_the_key(
    bureau, route, home, caplog, fault
):
    bureau.faults = [fault] * 40
    with (
        caplog.at_level(logging.DEBUG),
        pytest.raises(SegtopoError, match=f"could not get {bureau.address}/") as raised,
    ):
        segtopo.fetch(["Louisville"])
    assert route == "api" or f"save it as {home / 'downloads' / 'ky2020.pl.zip'}" in str(
        raised.value
    )
    assert mock.KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text
    kept = sorted(file.name for file in home.rglob("*") if file.is_file())
    assert kept == [
        "CenPop2020_Mean_BG21.txt",
        "cb_2020_21_place_500k.zip",
        "cb_2020_21_tract_500k.zip",
    ]


def test_a_bad_key_is_named_but_not_shown(run, bureau, monkeypatch):
    monkeypatch.setenv("SEGTOPO_CENSUS_API", bureau.address)
    monkeypatch.setenv("CENSUS_API_KEY", "wrongsecret")
    code, _, messages = run("fetch", "--city", "Louisville")
    assert code == 1 and "key was not accepted" in messages and "wrongsecret" not in messages


def test_a_file_mirror_never_sees_the_key(bureau, monkeypatch):
    monkeypatch.setenv("CENSUS_API_KEY", mock.KEY)
    segtopo.fetch(["Louisville"])
    assert mock.KEY not in "".join(bureau.asked)


def test_a_folder_can_stand_in_for_the_bureau(kentucky, home, tmp_path):
    for path, content in kentucky.items():
        (tmp_path / path.rpartition("/")[2]).write_bytes(content)
    assert len(segtopo.fetch(["Louisville"], mirror=str(tmp_path)).frame) == 6
    (tmp_path / "ky2010.pl.zip").unlink()
    with pytest.raises(
        SegtopoError,
        match=r"download https://www2\.census\.gov/census_2010/.*ky2010\.pl\.zip into it",
    ):
        segtopo.fetch(["Louisville"], 2010, mirror=str(tmp_path))


def test_a_killed_fetch_leaves_earlier_output_and_goes_on_where_it_stopped(bureau, tmp_path):
    out = tmp_path / "out.parquet"
    out.write_bytes(b"earlier")
    bureau.faulty, bureau.faults = ".pl.zip", ["stalled"]
    command = [sys.executable, "-m", "segtopo", "fetch", "--city", "Louisville", "--out", out]
    with subprocess.Popen(command) as process:
        assert bureau.stalled.wait(60)
        process.kill()
    assert out.read_bytes() == b"earlier"
    bureau.asked.clear()
    subprocess.run(command, check=True)
    assert {path.rpartition("/")[2] for path in bureau.asked} == {"ky2020.pl.zip"}


def test_fetched_cities_gather_in_the_data_folder(bureau):
    segtopo.fetch(["Louisville"])
    segtopo.fetch(["st matthews ky"])
    (source,) = catalogue.saved()[0]
    assert source.names == ("Louisville, KY", "St. Matthews, KY")
    starter = catalogue.national(2020)
    assert not starter.has_units
    assert catalogue.home_of("Louisville, KY", starter, catalogue.sources()) == source


def test_the_112_once_fetched_replace_the_starter_atlas(run, bureau, real_data, cities_2020):
    """The mock is filled from the real tracts and limits of every state."""
    limits = gpd.read_parquet(real_data / "places.parquet").rename(columns={"place_geoid": "geoid"})
    frame, by_city = cities_2020.frame, limits.set_index("city").make_valid()
    # The real table has Louisville's two codes as one shape.
    limits = pd.concat([limits, limits[limits["city"] == "Louisville, KY"].assign(geoid="2148000")])
    for state in {place.states[0] for place in areas.starter_cities().values()}:
        tracts = frame[frame["geoid"].str.startswith(state.fips)].drop_duplicates("geoid")
        own = limits[limits["geoid"].str.startswith(state.fips)].assign(
            NAME=lambda each: each["city"].str[:-4], LSAD="city"
        )
        bureau.files |= mock.state_files(2020, tracts) | mock.place_file(own)
        inside = tracts.set_geometry(tracts.intersection(by_city[tracts["city"]], align=False))
        bureau.files["/" + state_files.centres_path(2020, state)] = mock.centres(inside)
    code, printed, messages = run("fetch")
    assert code == 0, messages
    totals = pd.read_csv(io.StringIO(printed)).set_index("city")["total"]
    assert (totals == cities_2020.population).mean() > 0.95
    source = catalogue.national(2020)
    assert source.has_units and "fetched" in source.provenance.title and len(source.load()) == 112
    assert (
        run("cluster", "--filtration", "level-set", "--preset", "paper", "--majority", 40)[1].count(
            "\n"
        )
        == 113
    )


def test_a_reply_that_is_not_the_centres_is_asked_for_again(bureau):
    bureau.faulty, bureau.faults = "CenPop", ["html", "dropped"]
    assert len(segtopo.fetch(["Louisville"]).frame) == 6 and not bureau.faults


def test_a_place_that_holds_most_of_no_tract_is_told_what_to_try(bureau):
    shapes = mock.places()
    shapes.loc[1, "geometry"] = mock.box(3.1, 0.1, 3.4, 0.9)
    bureau.files["/geo/tiger/GENZ2020/shp/cb_2020_21_place_500k.zip"] = mock.outlines(
        shapes, 2020, 160
    )
    with pytest.raises(SegtopoError, match=r"no tract belongs to St\. Matthews.* looser --rule"):
        segtopo.fetch(["st matthews ky"])
    assert len(segtopo.fetch(["st matthews ky"], rule="share").frame) == 1


def test_a_fetched_city_takes_the_place_of_its_bundled_twin_among_the_112(run, bureau):
    fetched, bundled = segtopo.fetch(["Louisville"]), segtopo.starter_atlas()
    atlas = catalogue.national(2020).load()
    assert (
        atlas.names == bundled.names
        and "As fetched from the Bureau: Louisville" in atlas.provenance.source
    )
    for read in (
        segtopo.traits,
        lambda data: segtopo.ranking(data, "black").reset_index().sort_values("city"),
    ):
        ours, theirs, others = read(atlas), read(fetched), read(bundled)
        own = ours["city"] == "Louisville, KY"
        pd.testing.assert_frame_equal(ours[own].reset_index(drop=True), theirs)
        np.testing.assert_array_equal(ours[~own], others[others["city"] != "Louisville, KY"])
    method = segtopo.Settings().method
    for city, source in (("Louisville", segtopo.build_atlas(fetched)), ("Lubbock", bundled)):
        pd.testing.assert_frame_equal(
            atlas.bars(city, method, "black"), source.bars(city, method, "black")
        )
    table = pd.read_csv(io.StringIO(run("cluster")[1])).set_index("city")
    assert len(table) == 112 and table["population"]["Louisville, KY"] == fetched.population.item()


def test_the_live_check_passes_on_equal_totals_and_names_any_that_differ(
    bureau, monkeypatch, capsys
):
    check = runpy.run_path(APP / "scripts" / "check_bureau.py")["main"]
    assert check("Louisville, KY") == 1
    assert (
        f"and the atlas has {segtopo.starter_atlas().population['Louisville, KY']:,}"
        in capsys.readouterr().out
    )
    monkeypatch.setattr(
        segtopo,
        "starter_atlas",
        lambda year: segtopo.build_atlas(segtopo.fetch(["Louisville"], year)),
    )
    assert check("Louisville, KY") == 0 and capsys.readouterr().out.count("agrees") == 3
    assert check("Washington, DC") == 1 and "404" in capsys.readouterr().out
