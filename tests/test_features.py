"""Where bars are, and what is said about them."""

import json

import numpy as np
import pytest
import shapely
from scipy import ndimage

import segtopo
from segtopo import Settings
from segtopo.figures import city_exports
from segtopo.figures.city_plan import Plan, first_view
from segtopo.figures.scene import city_scene
from segtopo.figures.sentences import explain
from segtopo.places.enclaves import headline, holders
from tests import oracles
from tests.invented import METHODS, diagram, grid, only_city, units, voronoi

TEN = [
    "Chicago",
    "New York",
    "Houston",
    "Los Angeles",
    "Milwaukee",
    "Reno",
    "Boston",
    "Atlanta",
    "Honolulu",
    "Denver",
]
RING = [[10] * 5, [10, 80, 80, 80, 10], [10, 90, 20, 70, 10], [10, 80, 80, 80, 10], [10] * 5]


def entry_values(city, group, filtration, preset):
    count, total = city.count(group), city.total
    if filtration == "cubical":
        return 100 - 100 * count // np.maximum(total, 1)
    shares = np.where(total > 10, city.share(group), 0)
    lent = shares.copy()
    for pair in oracles.neighbours(city.shapes) if preset == "paper" else []:
        for borrower, lender in (pair, pair[::-1]):
            if total[borrower] <= 10:
                lent[borrower] = max(lent[borrower], shares[lender])
    return 1 - lent


@pytest.mark.parametrize(("filtration", "preset"), METHODS[2:])
def test_birth_and_death_units_have_the_values_that_bars_claim(cities_2020, filtration, preset):
    for city in cities_2020.cities(TEN):
        for group, found in segtopo.diagrams(city, Settings(filtration, preset)).items():
            value = dict(
                zip(city.geoids, entry_values(city, group, filtration, preset), strict=True)
            )
            for bar in found:
                assert value[bar.birth_unit] == bar.birth
                assert (
                    bar.death_unit is None if bar.essential else value[bar.death_unit] == bar.death
                )


def pairs_of(neighbours):
    cell = np.repeat(np.arange(len(neighbours.starts) - 1), np.diff(neighbours.starts))
    return np.column_stack([cell, cell + neighbours.steps]).tolist()


def inside(values, bar, part):
    """Whether each value has entered halfway through the bar, or just before its death."""
    entered = (
        values <= (bar.birth + bar.death) / 2 + 1e-12
        if part == "core"
        else values < bar.death - 1e-12
    )
    return entered if bar.dim == 0 else ~entered


@pytest.mark.parametrize(
    ("filtration", "preset"),
    [("graph", "paper"), ("graph", "comparable"), ("cubical", "comparable")],
)
def test_cores_and_reaches_of_units_equal_a_flood_fill(cities_2020, filtration, preset):
    for city in cities_2020.cities(TEN):
        found = segtopo.diagrams(city, Settings(filtration, preset))["black"]
        kept = found.prepared.kept
        ids, values = (
            city.geoids[kept].tolist(),
            np.append(entry_values(city, "black", filtration, preset)[kept], np.inf),
        )
        edges = [
            pairs_of(each)
            for each in (found.filtration.adjacency, found.filtration.complement_adjacency)
            if each
        ]
        for bar in list(found)[:: 1 + len(found) // 60]:
            start = ids.index(bar.death_unit if bar.dim else bar.birth_unit)
            for part in ("core", "reach"):
                flooded = oracles.flood(start, inside(values, bar, part), edges[bar.dim])
                assert set(getattr(bar, part)) == {ids[unit] for unit in flooded}


def test_paper_cubical_cores_and_reaches_equal_a_flood_fill_of_pixels(cities_2020):
    from segtopo.topology.raster import paper_raster

    for city in cities_2020.cities(TEN):
        labels = paper_raster(city).labels
        image = np.append(entry_values(city, "black", "cubical", "paper"), np.inf)[labels]
        for bar in segtopo.diagrams(city, Settings("cubical", "paper"))["black"]:
            if bar.dim == 1 and bar.essential:
                continue
            own = labels == city.geoids.tolist().index(
                bar.death_unit if bar.dim else bar.birth_unit
            )
            for part in ("core", "reach"):
                patches, _ = ndimage.label(
                    inside(image, bar, part), None if bar.dim else np.ones((3, 3))
                )
                # The raster can break a unit in pieces, and the bar starts in one of them.
                floods = [
                    set(city.geoids[np.unique(labels[patches == each])])
                    for each in set(patches[own])
                ]
                assert set(getattr(bar, part)) in floods


@pytest.mark.parametrize("preset", ["paper", "comparable"])
def test_level_set_cores_and_reaches_equal_a_flood_fill_of_pixels(cities_2020, preset):
    stride, triangles = 5 if preset == "paper" else 1, [[1, 1, 0], [1, 1, 1], [0, 1, 1]]
    links = [triangles, triangles] if preset == "paper" else [None, np.ones((3, 3))]
    for city in cities_2020.cities(["Chicago", "Milwaukee", "Boston", "Atlanta", "Denver"]):
        for group, found in segtopo.diagrams(city, Settings("level-set", preset)).items():
            kept, labels = found.prepared.kept, found.prepared.space.raster.labels
            majority = (city.share(group) >= 0.5)[kept]
            distance = oracles.distance_to(np.append(majority, False)[labels])[::stride, ::stride]
            height = np.ceil(2 * distance) / 2 if preset == "paper" else distance / 10
            nearest = np.ix_(
                *(
                    np.minimum(np.round(np.arange(n) / stride), m - 1).astype(int)
                    for n, m in zip(labels.shape, height.shape, strict=True)
                )
            )
            for bar, record in zip(found, found.records, strict=True):
                start = found.filtration.positions(
                    np.array([record["death_cell" if bar.dim else "birth_cell"]])
                )
                for part in ("core", "reach"):
                    patches = ndimage.label(inside(height, bar, part), links[bar.dim])[0][nearest]
                    touched = np.setdiff1d(labels[patches == patches.flat[start[0]]], -1)
                    members = touched[majority[touched] == (bar.dim == 0)]
                    assert set(getattr(bar, part)) == set(city.geoids[kept[members]])


def test_an_enclave_is_explained_in_shares_and_people():
    found = diagram(grid([[95, 20, 60, 70, 5]]))
    lasting, second = list(found)
    assert explain(found, second) == (
        "These 2 units, home to 200 people, are 65% Black. Any route to an area with a higher "
        "peak crosses a unit that is at most 20% Black. The whole mapped area is 50% Black."
    )
    assert "95% in unit r0c0, so this bar never ends" in explain(found, lasting)
    assert "often a jail, a campus or one housing estate" in explain(found, lasting)


@pytest.mark.parametrize("filtration", ["cubical", "graph"])
def test_the_bound_on_a_route_is_rounded_up(filtration):
    found = diagram(grid([[950, 204, 700]], total=1000), filtration)
    assert "at most 21% Black" in explain(found, list(found)[1])


def test_a_hole_is_explained():
    found = diagram(grid(RING))
    assert (
        "each at least 70% Black, surrounds the area, and inside the share falls to 20%"
        in explain(found, list(found)[1])
    )


@pytest.mark.parametrize("preset", ["paper", "comparable"])
def test_level_set_bars_are_explained_in_kilometres(preset):
    found = diagram(
        grid([[90, 90, 0, 0, *[0] * 21]] * 1, size=1000).assign(
            black=[90, 90, 0, 0, 90] + [0] * 20
        ),
        "level-set",
        preset,
    )
    gap = float(explain(found, list(found)[1]).split("gap of about ")[1].split(" km")[0])
    assert gap == pytest.approx(2, abs=0.21)


def test_a_unit_belongs_first_to_the_smallest_core_that_holds_it():
    found = list(diagram(grid([[95, 90, 60, 80, 5]])))
    assert holders(found, 5) == [[0], [0], [0], [1, 0], [0]]


def test_the_headline_is_the_long_bar_that_holds_most_of_the_group():
    assert headline(list(diagram(grid([[99, 0, 90, 90, 90, 0, *[30] * 12]])))) == 1


def test_a_tract_far_out_to_sea_leaves_the_first_view():
    import pandas as pd

    far = units([shapely.box(60e3, 0, 61e3, 1e3)], [50], ids=["far"])
    assert first_view(only_city(pd.concat([voronoi(1), far]))) == first_view(only_city(voronoi(1)))


@pytest.mark.parametrize(("filtration", "preset"), METHODS)
@pytest.mark.parametrize("black", [RING, [[60]], [[0, 0]]], ids=["ring", "one unit", "absent"])
def test_every_city_has_a_scene_and_downloads(filtration, preset, black):
    found = diagram(grid(black), filtration, preset)
    scene = json.loads(city_scene(found, list(found), Plan(found.city)).text)
    assert len(scene["bars"]) == len(found) == len(city_exports.cores(found, list(found)))
    assert len(found) or "no bars" in scene["hint"]
    assert "leaflet" in city_exports.web_map(found, list(found), "")


def test_the_counts_under_the_threshold_are_betti_numbers():
    found = diagram(grid(RING))
    thresholds = json.loads(city_scene(found, list(found), Plan(found.city)).text)["thresholds"]
    assert [thresholds[step] for step in (9, 10, 30, 80)] == [
        "At least 91% Black: 0 enclaves, 0 holes",
        "At least 90% Black: 1 enclave, 0 holes",
        "At least 70% Black: 1 enclave, 1 hole",
        "At least 20% Black: 1 enclave, 0 holes",
    ]
