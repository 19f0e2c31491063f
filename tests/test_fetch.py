import io
import logging
import subprocess
import sys
import traceback

import geopandas as gpd
import pandas as pd
import pytest

import segtopo
from segtopo import SegtopoError
from segtopo.data.census import download, places
from segtopo.data.census.fetch import outline_path, pl_path
from segtopo.data.importing.pl_file import read_pl
from segtopo.data.years import CENSUSES
from segtopo.sources import catalogue
from tests import bureau as mock

COLUMNS = ["geoid", "total", "white", "black", "asian", "hispanic"]


@pytest.fixture(scope="module")
def files():
    return mock.kentucky()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGTOPO_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(download, "FIRST_WAIT_SECONDS", 0)
    return tmp_path / "home"


@pytest.fixture
def server(files, monkeypatch):
    with mock.bureau(dict(files)) as running:
        monkeypatch.setenv("SEGTOPO_CENSUS_MIRROR", running.address)
        yield running


@pytest.fixture(params=["files", "api"])
def route(request, server, monkeypatch):
    server.faulty = ".pl.zip"
    if request.param == "api":
        server.faulty = "/dec/pl"
        monkeypatch.setenv("SEGTOPO_CENSUS_API", server.address)
        monkeypatch.setenv("CENSUS_API_KEY", mock.KEY)
    return request.param


@pytest.mark.parametrize("year", [2020, 2010])
@pytest.mark.parametrize("level", ["tract", "block-group"])
def test_fetch_end_to_end(run, server, route, tmp_path, year, level):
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
    assert any("/dec/pl" in path for path in server.asked) == (route == "api")
    assert any(".pl.zip" in path for path in server.asked) == (route == "files")
    asked = len(server.asked)
    assert run("fetch", "--city", "St. Matthews, Kentucky", *options)[0] == 0
    assert len(server.asked) == asked


def test_the_papers_rule_takes_every_unit_that_intersects(server):
    assert len(segtopo.fetch(["Louisville"], rule="intersects").frame) == 9


@pytest.mark.parametrize("year", [2020, 2010])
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
def test_names_as_people_type_them(server, year, query, name):
    assert segtopo.fetch([query], year).names == (name,)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("oak grove ky", "several places; try Oak Grove city, KY; Oak Grove CDP, KY"),
        ("st mathews ky", "not a Census place in Kentucky; try St. Matthews, KY"),
        ("Chicgo", "needs its state.*; try Chicago, IL"),
    ],
)
def test_a_doubtful_name_lists_candidates_before_any_large_download(server, query, message):
    with pytest.raises(SegtopoError, match=message):
        segtopo.fetch([query])
    assert all("place" in path for path in server.asked)


@pytest.mark.parametrize(
    ("query", "listed", "code"),
    [
        ("st louis mo", "St. Louis", "2965000"),
        ("nashville", "Nashville-Davidson metropolitan government (balance)", "4752006"),
        ("Indianapolis, Indiana", "Indianapolis city (balance)", "1836003"),
        ("honolulu hi", "Urban Honolulu", "1571550"),
        ("urban honolulu, hawaii", "Urban Honolulu", "1571550"),
        ("washington dc", "Washington", "1150000"),
        ("new york", "New York", "3651000"),
        ("Charleston West Virginia", "Charleston", "5414600"),
    ],
)
def test_awkward_cities_resolve_to_their_census_places(query, listed, code):
    place = places.resolve(query, pd.DataFrame({"code": [code], "name": [listed], "kind": [""]}))
    assert (place.codes, place.states[0].fips) == ((code,), code[:2])


def test_louisville_is_both_of_its_real_places(server, real_data):
    state = places.split("Louisville")[1]
    server.files["/" + outline_path(2020, state, "place")] = (
        real_data / "census-files/tl_2019_21_place.zip"
    ).read_bytes()
    from segtopo.data.census.fetch import _limits

    (found,) = _limits(download.Bureau(), 2020, state, ["louisville ky"]).values()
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
    found = read_pl(io.BytesIO(mock.zipped(members)), kind)
    header = [
        line.split("|") for line in members["rigeo2018_2020Style.pl"].decode("latin-1").splitlines()
    ]
    assert len(found) == rows
    population = {fields[9]: int(fields[90]) for fields in header if fields[2] == level}
    assert dict(zip(found["geoid"], found["total"], strict=True)) == population


@pytest.mark.parametrize("fault", [429, 503, "html", "half", "dropped"])
def test_a_passing_fault_is_retried(server, route, fault):
    server.faults = [fault, fault]
    assert len(segtopo.fetch(["Louisville"]).frame) == 6
    assert not server.faults


@pytest.mark.parametrize("fault", [403, 429, 204, "html", "half", "dropped"])
def test_a_lasting_fault_names_the_address_keeps_nothing_and_hides_the_key(
    server, route, home, caplog, fault
):
    server.faults = [fault] * 10
    with (
        caplog.at_level(logging.DEBUG),
        pytest.raises(SegtopoError, match=f"could not get {server.address}/") as raised,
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


def test_a_bad_key_is_named_but_not_shown(run, server, monkeypatch):
    monkeypatch.setenv("SEGTOPO_CENSUS_API", server.address)
    monkeypatch.setenv("CENSUS_API_KEY", "wrongsecret")
    code, _, messages = run("fetch", "--city", "Louisville")
    assert code == 1 and "key was not accepted" in messages and "wrongsecret" not in messages


def test_a_file_mirror_never_sees_the_key(server, monkeypatch):
    monkeypatch.setenv("CENSUS_API_KEY", mock.KEY)
    segtopo.fetch(["Louisville"])
    assert mock.KEY not in "".join(server.asked)


def test_a_folder_can_stand_in_for_the_bureau(files, tmp_path):
    for path, content in files.items():
        (tmp_path / path.rpartition("/")[2]).write_bytes(content)
    assert len(segtopo.fetch(["Louisville"], mirror=str(tmp_path)).frame) == 6
    (tmp_path / "ky2010.pl.zip").unlink()
    with pytest.raises(
        SegtopoError,
        match=r"download https://www2\.census\.gov/census_2010/.*ky2010\.pl\.zip into it",
    ):
        segtopo.fetch(["Louisville"], 2010, mirror=str(tmp_path))


def test_a_killed_fetch_leaves_earlier_output_and_goes_on_where_it_stopped(server, tmp_path):
    out = tmp_path / "out.parquet"
    out.write_bytes(b"earlier")
    server.faulty, server.faults = ".pl.zip", ["stalled"]
    command = [sys.executable, "-m", "segtopo", "fetch", "--city", "Louisville", "--out", out]
    with subprocess.Popen(command) as process:
        assert server.stalled.wait(60)
        process.kill()
    assert out.read_bytes() == b"earlier"
    server.asked.clear()
    subprocess.run(command, check=True)
    assert [path.rpartition("/")[2] for path in server.asked] == ["ky2020.pl.zip"]


def test_fetched_cities_gather_in_the_data_folder(server):
    segtopo.fetch(["Louisville"])
    segtopo.fetch(["st matthews ky"])
    (source,) = catalogue.saved()[0]
    assert source.names == ("Louisville, KY", "St. Matthews, KY")
    starter = catalogue.national(2020)
    assert not starter.has_units
    assert catalogue.home_of("Louisville, KY", starter, catalogue.sources()) == source


def test_the_112_once_fetched_replace_the_starter_atlas(run, server, real_data, cities_2020):
    """The mock is filled from the real tracts and limits of every state."""
    limits = gpd.read_parquet(real_data / "places.parquet").rename(columns={"place_geoid": "geoid"})
    frame, by_city = cities_2020.frame, limits.set_index("city").make_valid()
    for state in {place.states[0] for place in places.atlas_places().values()}:
        tracts = frame[frame["geoid"].str.startswith(state.fips)].drop_duplicates("geoid")
        own = limits[limits["geoid"].str.startswith(state.fips)].assign(
            NAME=lambda each: each["city"].str[:-4], LSAD="city"
        )
        server.files["/" + outline_path(2020, state, "tract")] = mock.outlines(tracts, 2020, 140)
        server.files["/" + outline_path(2020, state, "place")] = mock.outlines(own, 2020, 160)
        server.files["/" + CENSUSES[2020].centres.format(fips=state.fips)] = mock.centres(
            tracts.set_geometry(tracts.intersection(by_city[tracts["city"]], align=False))
        )
        server.files["/" + pl_path(2020, state)] = mock.pl_archive(2020, state.code.lower(), tracts)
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


def test_a_reply_that_is_not_the_centres_is_asked_for_again(server):
    server.faulty, server.faults = "CenPop", ["html", "dropped"]
    assert len(segtopo.fetch(["Louisville"]).frame) == 6 and not server.faults


def test_a_place_that_holds_most_of_no_tract_is_told_what_to_try(server):
    shapes = mock.places(2020)
    shapes.loc[1, "geometry"] = mock.box(3.1, 0.1, 3.4, 0.9)
    server.files["/geo/tiger/GENZ2020/shp/cb_2020_21_place_500k.zip"] = mock.outlines(
        shapes, 2020, 160
    )
    with pytest.raises(SegtopoError, match=r"no tract belongs to St\. Matthews.* looser --rule"):
        segtopo.fetch(["st matthews ky"])
    assert len(segtopo.fetch(["st matthews ky"], rule="share").frame) == 1
