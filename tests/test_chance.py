import io

import numpy as np
import pandas as pd
import pytest

import segtopo
from segtopo import Settings
from tests.invented import METHODS, diagram, grid, voronoi


@pytest.mark.parametrize(("filtration", "preset"), METHODS)
def test_a_shuffle_equals_the_diagram_of_the_shuffled_city(filtration, preset):
    frame = voronoi(2, 30)
    frame.loc[[3, 7], ["total", "black", "white"]] = [5, 5, 0]
    found = diagram(frame, filtration, preset)
    count, total = found.prepared.counts("black")
    order, movable = np.arange(len(total)), total > 10
    order[movable] = np.random.default_rng(0).permutation(order[movable])
    columns, kept = ["total", "black", "white"], found.prepared.kept
    frame.loc[kept, columns] = frame.loc[kept[order], columns].to_numpy()
    totals = found.prepared.space.shuffled_total_persistence(
        count, total, np.array([np.arange(len(total)), order])
    )
    assert totals == pytest.approx(
        [found.total_persistence, diagram(frame, filtration, preset).total_persistence]
    )


@pytest.mark.parametrize("filtration", ["cubical", "graph"])
def test_shuffled_cities_are_rejected_at_about_the_nominal_rate(filtration):
    frame, columns, rejected = voronoi(0, 80), ["total", "black", "white"], 0
    for seed in range(200):
        frame[columns] = frame[columns].sample(frac=1, random_state=1000 + seed).to_numpy()
        rejected += segtopo.shuffle_test(diagram(frame, filtration), 199, seed).p_value <= 0.05
    print(f"{filtration}: {rejected} of 200 rejected")
    assert 4 <= rejected <= 18  # 99% of Binomial(200, 0.05)


@pytest.mark.parametrize(("city", "shuffled"), [("Chicago, IL", 74), ("Milwaukee, WI", 15)])
def test_real_cities_are_far_outside_their_null(cities_2020, city, shuffled):
    test = segtopo.shuffle_test(
        segtopo.diagrams(cities_2020[city], Settings("graph", "paper"))["black"]
    )
    assert test.null.mean() == pytest.approx(shuffled, rel=0.04)
    assert test.p_value == 2 / 1000 and test.ratio < 0.15
    assert test.observed < test.null.mean() - 5 * test.null.std()


def test_the_test_is_two_sided_and_seeded():
    stripes = diagram(grid([[90, 10] * 10]), "graph")
    test = segtopo.shuffle_test(stripes, 199)
    assert test.ratio > 1.5 and test.p_value <= 0.02
    assert np.array_equal(test.null, segtopo.shuffle_test(stripes, 199).null)
    assert not np.array_equal(test.null, segtopo.shuffle_test(stripes, 199, seed=1).null)


def test_a_uniform_city_is_not_significant():
    assert segtopo.shuffle_test(diagram(grid([[40] * 4]))).p_value == 1


@pytest.mark.parametrize("filtration", ["cubical", "graph"])
def test_noise_on_flat_ground_is_marked_and_a_real_enclave_is_not(filtration):
    unmarked = 0
    for seed in range(20):
        black = np.random.default_rng(seed).binomial(200, 0.3, (9, 9))
        found = diagram(grid(black, 200), filtration)
        marked = segtopo.noise_test(found, seed=seed)["could_be_noise"]
        unmarked += (~marked & ~found.records["essential"]).any()
    assert unmarked <= 3
    black[0, 0], black[8, 8] = 190, 170
    assert not segtopo.noise_test(diagram(grid(black, 200), filtration))["could_be_noise"][:2].any()


@pytest.mark.parametrize(("people", "doubtful"), [(12, True), (12_000, False)])
@pytest.mark.parametrize("filtration", ["cubical", "graph", "level-set"])
def test_the_same_shares_are_doubted_only_where_few_people_live(filtration, people, doubtful):
    total = np.array([[20_000, 20_000, people]])
    found = diagram(grid(total * np.array([54, 24, 35]) // 60, total), filtration, near_empty=0)
    assert segtopo.noise_test(found)["could_be_noise"].tolist() == [False, doubtful]


def test_both_tests_are_on_the_command_line(run, tmp_path):
    voronoi(4).to_parquet(tmp_path / "city.parquet")
    found, options = (
        diagram(voronoi(4)),
        [tmp_path / "city.parquet", "--groups", "black", "--seed", 3],
    )
    shuffled = pd.read_csv(io.StringIO(run("shuffle", *options, "--shuffles", 99)[1]))
    assert shuffled["ratio"][0] == pytest.approx(segtopo.shuffle_test(found, 99, 3).ratio)
    bars = pd.read_csv(io.StringIO(run("diagrams", *options, "--noise")[1]))
    assert bars["survival"].tolist() == segtopo.noise_test(found, seed=3)["survival"].tolist()
