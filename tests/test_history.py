"""Common zones, histories and change: placebos, hand-worked grids and published figures."""

import io
import json
import re

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import segtopo
from segtopo import Dataset, NeedsUnitsError, SegtopoError, Settings
from segtopo.compare.histories import history_table
from segtopo.figures.chronicle import Chronicle
from segtopo.places.overlaps import Edges, shared_areas
from tests.invented import METHODS, grid, several, units, voronoi

BLACK = Settings(groups="B")


def in_year(frame, year):
    frame = frame.copy()
    frame.attrs = {"year": year, "title": f"Test, {year}"}
    return Dataset(frame)


def series(*rows, total=1000):
    """A row of zones for each year, in which # is 80% Black, and . is 10%."""
    counts = ([[total * (8 if cell == "#" else 1) // 10 for cell in row]] for row in rows)
    return [in_year(grid(each, total), 2000 + 10 * step) for step, each in enumerate(counts)]


def history_of(datasets, **options):
    return segtopo.history(datasets, "Testville", "black", **options)


@pytest.fixture(scope="module")
def censuses(real_data, cities_2020):
    return [
        *(
            segtopo.read_dataset(real_data / "exact" / f"cities-{year}.parquet")
            for year in (2000, 2010)
        ),
        cities_2020,
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("##...", "##...", [("held", 2, 1)]),
        ("##...", "###..", [("grew", 3, 1)]),
        ("###..", ".#...", [("shrank", 1, 1)]),
        ("####.", "##.#.", [("split", 3, 2)]),
        ("#.##.", "####.", [("merged", 4, 1)]),
        ("##...", "##..#", [("held", 2, 1), ("appeared", 1, 1)]),
        ("##..#", "##...", [("held", 2, 1), ("vanished", 0, 0)]),
        ("##...", "...#.", [("vanished", 0, 0), ("appeared", 1, 1)]),
        ("##...", ".##..", [("held", 2, 1)]),
    ],
)
def test_each_event_by_hand(before, after, expected):
    found = history_of(series(before, after))
    assert (
        list(found[found["year"] == 2010][["event", "zones", "parts"]].itertuples(False, None))
        == expected
    )
    assert not found["could_be_noise"].any() and (found[found["year"] == 2000]["event"] == "").all()


def test_a_moving_outline_does_not_hide_a_loss_on_the_first_footprint():
    found = history_of(series("##...", ".##..", "..###"))
    assert found["members"].tolist() == [1600, 1600, 2400]
    assert found["footprint_members"].tolist() == [1600, 900, 200]
    assert found["description"][0] == (
        "In 2000, 2 zones were at least half Black; in 2010, 2; in 2020, 3. On the same ground, Black "
        "residents fell from 1,600 to 900 to 200. All residents there stayed at 2,000. It held its size "
        "to 2010 and grew by 2020."
    )
    assert found.to_crs(32616).area.tolist() == pytest.approx([2e6, 2e6, 3e6], rel=1e-3)


def test_an_area_that_appears_has_its_footprint_in_earlier_years():
    found = history_of(series("....", ".#..", ".##."))
    assert found["footprint_members"].tolist() == [100, 800, 800] and found.geometry[0] is None
    assert "On its ground of 2010, Black residents rose" in found["description"][0]


def test_the_level_is_half_the_peak_where_no_zone_reaches_fifty_and_can_be_set():
    low = [in_year(grid([[10, 41, 25]]), year) for year in (2010, 2020)]
    assert history_of(low)[["level", "zones"]].iloc[0].tolist() == [20, 2]
    assert history_of(low, level=30)["zones"].tolist() == [1, 1] and history_of(low, level=90).empty
    with pytest.raises(SegtopoError, match="the level must be over 0"):
        history_of(low, level=0)


def test_zones_are_the_smallest_areas_of_whole_units_and_slivers_join_nothing():
    def strips(edges, black):
        return units(shapely.box(edges[:-1], 0, edges[1:], 1000), black)

    old = in_year(strips(np.array([0, 2000, 3000, 4000, 5000]), [10, 20, 30, 40]), 2010)
    new = in_year(strips(np.array([0, 1000, 2200, 4000]), [1, 2, 3]), 2020)
    zones = segtopo.common_zones(new, old)
    assert zones["year"].tolist() == [2010, 2020] * 3
    assert zones["units"].str.replace("u0000", "").tolist() == ["0", "0 1", "1 2", "2", "3", ""]
    assert zones["black"].tolist() == [10, 3, 50, 3, 40, 0]
    assert zones["left_out"].tolist() == ["", "", "", "", "not in every year", "not in every year"]


@pytest.mark.parametrize("name", ["New York, NY", "Houston, TX", "Anchorage, AK"])
def test_shared_areas_equal_those_of_geos(censuses, name):
    old, new = censuses[0][name], censuses[2][name]
    pairs = shapely.STRtree(new.shapes).query(old.shapes).T
    expected = shapely.area(shapely.intersection(old.shapes[pairs[:, 0]], new.shapes[pairs[:, 1]]))
    found = shared_areas(*(Edges(city.outlines, len(city)) for city in (old, new)), pairs)
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-14)


def test_a_zone_that_one_year_sets_aside_is_left_out_of_all():
    old, new = (
        grid([[90, 90, 90, 10]]),
        grid([[90, 90, 0, 10]], [100, 100, 5, 100]).assign(group_quarters=[0, 80, 0, 0]),
    )
    datasets = [in_year(old, 2010), in_year(new, 2020)]
    found = history_of(datasets)
    assert found["zones"].tolist() == [1, 1] and found["left_out"].tolist() == [200, 105]
    assert history_of(datasets, settings=Settings(preset="paper"))["zones"].tolist() == [3, 2]


def merged_in_pairs(frame, random):
    shapes, label = frame.geometry.to_numpy(), np.arange(len(frame))
    free = np.ones(len(frame), dtype=bool)
    for one, other in random.permutation(shapely.STRtree(shapes).query(shapes, "touches").T):
        if free[one] and free[other]:
            label[other], free[[one, other]] = one, False
    counts = dict.fromkeys(frame.select_dtypes("number"), "sum")
    return frame.dissolve(label, {"city": "first", "geoid": "first", **counts})


def split_in_two(frame, random):
    west, south, east, north = frame.bounds.to_numpy().T
    middle = frame.representative_point().x.to_numpy()
    groups = ["white", "black", "asian", "hispanic", "other", "group_quarters"]
    left = frame.assign(**{name: random.binomial(frame[name].astype(int), 0.5) for name in groups})
    right = frame.assign(
        **{name: frame[name] - left[name] for name in groups}, geoid=frame["geoid"] + "b"
    )
    halves = [
        half.assign(total=half[groups[:-1]].sum(axis=1)).set_geometry(
            frame.intersection(gpd.GeoSeries(box, frame.index, crs=4326))
        )
        for half, box in (
            (left, shapely.box(west, south, middle, north)),
            (right, shapely.box(middle, south, east, north)),
        )
    ]
    both = pd.concat(halves)
    both["group_quarters"] = np.minimum(both["group_quarters"], both["total"])
    return both.set_geometry(both.buffer(0))


@pytest.mark.filterwarnings("ignore:Geometry is in a geographic CRS")
@pytest.mark.parametrize("redraw", [merged_in_pairs, split_in_two])
@pytest.mark.parametrize("name", ["Houston, TX", "Milwaukee, WI"])
def test_redrawing_tracts_with_nobody_moving_changes_nothing(cities_2020, name, redraw):
    real = cities_2020.only([name], name)
    redrawn = Dataset(redraw(real.frame, np.random.default_rng(0)))
    assert abs(len(redrawn[name]) / len(real[name]) - 1) > 0.4
    for method in METHODS:
        table = segtopo.change(real, redrawn, Settings(*method, groups="WB"))
        assert (
            not table.filter(regex="distance$|_change").fillna(0).to_numpy().any()
            and (table["zones"] > 90).all()
        )
    found = segtopo.history([real, redrawn])
    assert len(found) > 10 and set(found["event"]) == {"", "held"}


@pytest.mark.parametrize(
    ("name", "kept", "zones", "footprint"),
    [
        ("Oakland", 111, [14, 3], [22_711, 18_382]),
        ("Washington", 175, [99, 73], [247_560, 232_188]),
    ],
)
def test_oakland_and_washington(censuses, name, kept, zones, footprint):
    for data in (censuses[1:], [segtopo.starter_atlas(year) for year in (2010, 2020)]):
        found = segtopo.history(data, name, "black")
        sums = found.groupby("year")[["zones", "footprint_members"]].sum()
        assert (set(found["common_zones"]), *sums.to_numpy().T.tolist()) == (
            {kept},
            zones,
            footprint,
        )


def test_people_add_up_and_each_unit_is_in_one_zone(censuses):
    zones = segtopo.common_zones(*censuses)
    histories = history_table(censuses, BLACK).query("area == 0").set_index(["year", "city"])
    for data in censuses:
        own = zones[zones["year"] == data.provenance.year]
        columns = ["total", *data.groups]
        pd.testing.assert_frame_equal(
            own.groupby("city")[columns].sum(),
            data.totals().set_index("city")[columns],
            check_dtype=False,
        )
        assert sorted(" ".join(own["units"]).split()) == sorted(data.frame["geoid"])
        kept = own[own["left_out"] == ""].groupby("city")["total"].sum()
        assert (kept + histories.loc[data.provenance.year, "left_out"] == data.population).all()


@pytest.mark.parametrize("name", ["Chicago", "Atlanta", "Houston"])
def test_every_figure_of_a_history_is_that_of_the_tracts_in_its_shape(censuses, name):
    found = segtopo.history(censuses, name, "black")
    zones = segtopo.common_zones(*censuses, cities=[name]).query("left_out == ''")
    points = zones.representative_point().to_numpy()
    for _, area in found.groupby("area"):
        first = area.geometry.dropna().iloc[0]
        said = [
            int(each.replace(",", ""))
            for each in re.findall(r"\d[\d,]*\d|\d", area["description"].iloc[0])
        ]
        for row in area.itertuples():
            own = zones["year"] == row.year
            inside = zones[own & shapely.within(points, row.geometry)]
            assert (len(inside), inside["total"].sum(), inside["black"].sum()) == (
                row.zones,
                row.people,
                row.members,
            )
            assert (2 * inside["black"] >= inside["total"]).all()
            assert (
                zones[own & shapely.within(points, first)]["black"].sum() == row.footprint_members
            )
            assert {row.year, row.zones, row.footprint_members, row.footprint_people} <= set(said)
    over = zones[2 * zones["black"] >= zones["total"]]
    assert found.groupby("year")["zones"].sum().tolist() == over.groupby("year").size().tolist()


def test_the_starter_atlas_keeps_what_the_tracts_give(censuses):
    cities, atlases = (
        ["Atlanta", "Reno"],
        [segtopo.starter_atlas(year) for year in (2000, 2010, 2020)],
    )
    for settings in (Settings(), Settings("graph", "paper", p=2), Settings("level-set")):
        kept, found = (
            segtopo.change(each[0], each[2], settings, cities=cities)
            for each in (atlases, censuses)
        )
        pd.testing.assert_frame_equal(kept, found, check_dtype=False)
        kept, found = (history_table(each, settings, cities) for each in (atlases, censuses))
        pd.testing.assert_frame_equal(
            kept, found[found["area"] <= 12].reset_index(drop=True), check_dtype=False
        )


def test_change_is_that_of_the_zones_own_diagrams_and_traits():
    old, new = (
        voronoi(1),
        voronoi(1).pipe(lambda each: each.assign(black=each["total"] // 2 - each["black"] // 3)),
    )
    datasets = Dataset(old), Dataset(new.assign(white=new["total"] - new["black"]))
    (row,) = segtopo.change(*datasets, BLACK).itertuples()
    bars = [segtopo.diagrams(data["Testville"])["black"] for data in datasets]
    assert row.distance == pytest.approx(
        segtopo.match_bars(*(each.table() for each in bars)).attrs["distance"]
    )
    then, now = (segtopo.traits(data, BLACK).iloc[0, 2:] for data in datasets)
    assert [row.strength_change, row.pieces_change, row.centring_change] == pytest.approx(
        list(now - then)
    )


def test_changes_from_small_counts_alone_are_marked_and_real_ones_are_not():
    frame, random = several(40, size=60), np.random.default_rng(0)

    def drawn(shares):
        black = random.binomial(frame["total"], shares)
        return Dataset(frame.assign(black=black, white=frame["total"] - black))

    shares = frame["black"] / frame["total"]
    still, mixed = (drawn(shares), drawn(shares)), (drawn(shares), drawn(0.2 + shares / 2))
    marked = segtopo.change(*still, BLACK).filter(like="_noise").mean()
    assert (marked >= 0.85).all(), marked
    assert (
        segtopo.change(*mixed, BLACK)[["distance_noise", "dissimilarity_noise", "strength_noise"]]
        .mean()
        .max()
        < 0.05
    )
    events = segtopo.history(still, group="black").query("event not in ('', 'held')")
    assert len(events) > 20 and events["could_be_noise"].mean() >= 0.9


def test_a_narrow_crossing_is_marked_in_its_sentence():
    found = history_of([in_year(grid([[52, 0, 90]]), 2010), in_year(grid([[48, 0, 10]]), 2020)])
    assert found["could_be_noise"].tolist() == [False, True, False, False]
    assert found["description"][0].endswith(
        "It vanished by 2020 (which small counts alone could give)."
    )


def test_atlases_serve_only_the_years_that_they_were_built_with(run, tmp_path):
    old, new, other = (
        in_year(several(2, seed), year) for seed, year in ((0, 2010), (0, 2020), (5, 2010))
    )
    for name, data in (("old", old), ("new", new)):
        data.save(tmp_path / name)
    plain = [segtopo.build_atlas(data, [Settings()]) for data in (old, new, other)]
    for compare in (segtopo.change, lambda *pair: segtopo.history(pair)):
        with pytest.raises(NeedsUnitsError, match="needs the tracts"):
            compare(*plain[:2])
    options = (
        "--filtration",
        "cubical",
        "--earlier",
        tmp_path / "old",
        "--out",
        tmp_path / "atlas",
    )
    assert run("build", tmp_path / "new", *options)[0] == 0
    atlas = segtopo.read_atlas(tmp_path / "atlas")
    pd.testing.assert_frame_equal(
        segtopo.change(plain[0], atlas), segtopo.change(old, new), check_dtype=False
    )
    for refused in (
        lambda: segtopo.change(plain[2], atlas),
        lambda: segtopo.history([plain[0], atlas], level=33),
    ):
        with pytest.raises(NeedsUnitsError, match="the tracts"):
            refused()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame.set_geometry(frame.translate(1e5)), "cover no common ground"),
        (lambda frame: frame.rename(columns={"black": "a", "white": "b"}), "no group in common"),
        (lambda frame: frame.attrs.update(counted="adults") or frame, "count adults and people"),
    ],
)
def test_data_that_cannot_be_compared_says_why(spoil, message):
    with pytest.raises(SegtopoError, match=message):
        segtopo.history([Dataset(voronoi(1)), Dataset(spoil(voronoi(1)))])


def test_the_command_takes_files_in_any_order_and_writes_shapes(run, tmp_path):
    for name, data in zip("bca", series("##...", ".##..", "....#"), strict=True):
        data.save(tmp_path / name)
    code, printed, messages = run(
        "history",
        *(tmp_path / name for name in "abc"),
        "--groups",
        "B",
        "--out",
        tmp_path / "h.gpkg",
    )
    assert code == 0 and "5 common zones. Nobody is left out." in messages
    assert printed.startswith(
        "city,group,year,area,name,event,zones,people,members,footprint_members,"
    )
    table, shapes = pd.read_csv(io.StringIO(printed)), gpd.read_file(tmp_path / "h.gpkg")
    assert table["event"].fillna("").tolist() == ["", "held", "vanished", "", "", "appeared"]
    assert (shapes.geometry.notna() == (table["zones"] > 0)).all()
    assert "two or more datasets" in run("history", tmp_path / "a")[2]
    assert '"Oakland, CA",black,2000,1,' in run("history", "--city", "Oakland")[1]


@pytest.mark.parametrize("rows", [("####.", "##.#.", "...#."), (".....", "....."), ("#", "#")])
def test_the_flow_chart_and_the_maps_show_the_table(rows):
    chronicle = Chronicle(series(*rows), "Testville", "black", Settings().method, 50)
    scene = json.loads(chronicle.scene.text)
    assert [[area > 0 for area in panel["areaOf"]] for panel in scene["panels"][:-1]] == [
        [cell == "#" for cell in row] for row in rows
    ]
    for band, (_, area) in zip(scene["bands"], chronicle.table().groupby("area"), strict=True):
        heights = pd.DataFrame(band["parts"]).groupby(0)[2].agg(["size", "sum"])
        assert heights["size"].tolist() == area["parts"].tolist()
        assert (heights["sum"] / area["people"].to_numpy()).std() < 1e-3
