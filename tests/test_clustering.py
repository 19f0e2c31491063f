import itertools
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

import segtopo
from segtopo import Dataset, SegtopoError, Settings
from segtopo.compare.agreement import adjusted_rand_index, matching
from segtopo.compare.medoids import k_medoids
from segtopo.data import selection
from segtopo.data.place import Place
from tests import oracles
from tests.invented import grid, several


@pytest.fixture(scope="module")
def national():
    return segtopo.cluster(segtopo.starter_atlas())


@pytest.mark.parametrize("seed", range(10))
def test_medoids_equal_a_search_of_every_choice(seed):
    matrix, k = squareform(pdist(np.random.default_rng(seed).random((12, 3)))), 1 + seed % 4
    best = min(matrix[:, each].min(axis=1).sum() for each in itertools.combinations(range(12), k))
    assert k_medoids(matrix, k).distortion == pytest.approx(best)


@pytest.mark.parametrize("filtration", ["cubical", "level-set", "graph"])
@pytest.mark.parametrize("preset", ["comparable", "paper"])
def test_distortion_is_the_exact_optimum_on_the_112_cities(filtration, preset):
    for k in range(2, 9):
        found = segtopo.cluster(segtopo.starter_atlas(), Settings(filtration, preset), k)
        assert found.distortion == pytest.approx(
            oracles.exact_distortion(found.matrix, k), rel=1e-9
        )


COMPARABLE = {
    f"{filtration} {measure}": Settings(filtration, measure=measure)
    for filtration in ("cubical", "graph", "level-set")
    for measure in dict.fromkeys([Settings(filtration).measure, "images"])
}


def comparable(missed):
    """Every comparable setting. Those that miss a target are expected to, for the reason given."""
    return [
        pytest.param(
            settings,
            id=name,
            marks=[pytest.mark.xfail(reason=missed[name])] if name in missed else [],
        )
        for name, settings in COMPARABLE.items()
    ]


@pytest.mark.parametrize("settings", comparable({}))
def test_comparable_clusters_are_balanced(settings):
    assert (
        segtopo.cluster(segtopo.starter_atlas(), settings)
        .labels.value_counts()
        .between(5, 0.6 * 112)
        .all()
    )


@pytest.mark.parametrize(
    "settings",
    comparable(dict.fromkeys(["cubical traits", "graph traits"], "larger cities have more pieces")),
)
def test_comparable_clusters_are_not_about_size(settings):
    assert (
        segtopo.cluster(segtopo.starter_atlas(), settings).profile.explained_log_population <= 0.20
    )


@pytest.mark.parametrize("settings", comparable({}))
def test_comparable_clusters_outlast_refits(settings):
    assert segtopo.cluster(segtopo.starter_atlas(), settings).stability(300).mean_ari >= 0.75


def test_clusters_are_numbered_by_size_whatever_the_order_of_rows_or_groups():
    frame = several(9)
    first = segtopo.cluster(Dataset(frame), Settings(groups=["white", "black"]), 3)
    again = segtopo.cluster(Dataset(frame[::-1]), Settings(groups=["Black", "white"]), 3)
    pd.testing.assert_frame_equal(first.table(), again.table())
    assert first.labels.value_counts().sort_index().is_monotonic_decreasing
    assert [first.members(number)[0] for number in (1, 2, 3)] == first.medoids


def test_equal_cities_give_a_message_when_k_is_too_high():
    shapes = [[[90, 10, 80]]] * 3 + [[[20, 30, 20]]] * 2
    dataset = Dataset(pd.concat([grid(black, city=f"C{n}") for n, black in enumerate(shapes)]))
    assert segtopo.cluster(dataset, k=2).labels.tolist() == [1, 1, 1, 2, 2]
    assert segtopo.cluster(dataset, k=2).stability(10).mean_ari == 1
    for k in (3, 9):
        with pytest.raises(SegtopoError, match="only 2 distinct shapes"):
            segtopo.cluster(dataset, k=k)


def test_cities_without_bars_are_marked_and_left_out():
    found = segtopo.cluster(segtopo.starter_atlas(), Settings("level-set", groups=["black"]))
    table = found.table().set_index("city")
    assert len(table) == 112
    assert found.medoids == [found.members(number)[0] for number in range(1, 5)]
    assert table.loc["Boise, ID", "note"] == "no majority tract"
    assert pd.isna(table.loc["Boise, ID", "cluster"])
    assert "Boise, ID" not in found.labels and "Chicago, IL" in found.labels


def test_profile_equals_plain_statistics(national):
    atlas, labels = national.atlas, national.labels
    share = atlas.counts["black"] / atlas.population
    assert national.profile.z_scores.shape == (4, 3 + 12)
    expected = pd.Series(stats.zscore(share), share.index).groupby(labels).mean()
    np.testing.assert_allclose(national.profile.z_scores["share", "black", ""], expected)
    fitted = share.groupby(labels).transform("mean")
    assert national.profile.explained["share", "black", ""] == pytest.approx(
        metrics.r2_score(share, fitted)
    )


def test_silhouettes_equal_scikit_learn(national):
    expected = metrics.silhouette_samples(national.matrix, national.labels, metric="precomputed")
    np.testing.assert_allclose(national.silhouettes, expected, atol=1e-9)
    elbow = national.elbow(5)
    assert elbow["distortion"].is_monotonic_decreasing
    assert elbow.loc[4].tolist() == pytest.approx([national.distortion, expected.mean()])


@pytest.mark.parametrize("seed", range(20))
def test_adjusted_rand_index_equals_scikit_learn(seed):
    first, second = np.random.default_rng(seed).integers(0, 1 + seed % 5, (2, 1 + 3 * seed))
    assert adjusted_rand_index(first, second) == pytest.approx(
        metrics.adjusted_rand_score(first, second)
    )


def test_clusters_are_matched_by_their_overlap():
    assert matching(np.array([0, 0, 1, 1, 1]), np.array([2, 2, 0, 0, 1])).tolist() == [1, 2, 0]


def test_firmness_follows_the_silhouette(national):
    stability = national.stability(30)
    assert stability.firmness.between(0, 1).all()
    assert stability.firmness.corr(national.silhouettes) > 0.3


def test_cities_are_chosen_by_area_size_and_name():
    population = pd.Series({"Akron, OH": 2e5, "Austin, TX": 9e5, "Chicago, IL": 3e6, "Paris": 2e6})
    select_cities = partial(
        selection.select_cities, population, list(map(Place.named, population.index))
    )
    assert select_cities(["Midwest"]) == ["Akron, OH", "Chicago, IL"]
    assert select_cities(["TX", "IL"], "largest") == ["Chicago, IL"]
    assert select_cities(names=["Paris"]) == ["Paris"]
    assert select_cities(["OH"], names=["Paris"]) == ["Akron, OH", "Paris"]
