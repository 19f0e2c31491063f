import numpy as np
import pytest
from segregation import singlegroup

import segtopo
from tests.invented import grid, only_city, voronoi


def values(city):
    return segtopo.city_indices(city).set_index(["index", "group", "other_group"])["value"]


@pytest.mark.parametrize("seed", range(8))
def test_indices_equal_pysal(seed):
    frame = voronoi(seed)
    ours = values(only_city(frame))
    for key, theirs in {
        ("dissimilarity", "black", "white"): singlegroup.Dissim,
        ("exposure", "black", "white"): singlegroup.Interaction,
        ("isolation", "black", ""): singlegroup.Isolation,
    }.items():
        assert ours[key] == pytest.approx(100 * theirs(frame, "black", "total").statistic, abs=1e-9)


def test_a_unit_where_nobody_lives_changes_nothing():
    frame = voronoi(1)
    frame.loc[0, ["total", "black", "white"]] = 0
    with_empty = values(only_city(frame))
    assert with_empty.notna().all()
    np.testing.assert_allclose(with_empty, values(only_city(frame.drop(0))))


def test_an_absent_group_has_no_index():
    found = values(only_city(grid([[0, 0]])))
    assert np.isnan(found["dissimilarity", "white", "black"])
    assert (found["isolation", "white", ""], found["exposure", "white", "black"]) == (100, 0)
