import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import segtopo
from segtopo.sources.samples import NEW_YORK_INCOME

WORKED = pd.DataFrame([(10, 0, 23), (0, 10, 8)])


def test_the_worked_example():
    value, variance = segtopo.representation(WORKED)
    assert (value.iloc[0, 0], variance.iloc[0, 0]) == pytest.approx((1.545, 0.0545), abs=5e-4)
    value, variance = segtopo.category_exposure(WORKED)
    assert (value.iloc[0, 1], variance.iloc[0, 1]) == pytest.approx((0, 0.01))
    pooled = pd.DataFrame({"a": WORKED[0], "b": WORKED[1] + WORKED[2]})
    assert segtopo.category_exposure(pooled).value.loc["a", "b"] == pytest.approx(0.86696, abs=5e-6)
    tree = segtopo.cluster_categories(WORKED)
    assert tree.linkage[0, :2].tolist() == [0, 2]
    assert tree.exposure[0] == pytest.approx(1.1466, abs=5e-5)


def test_a_merged_categorys_exposure_is_that_of_its_pooled_counts():
    counts = pd.DataFrame(np.random.default_rng(0).integers(0, 50, (20, 5)), columns=list("abcde"))
    tree, members = segtopo.cluster_categories(counts), [[each] for each in "abcde"]
    for (first, second), exposure, variance in zip(
        tree.linkage[:, :2].astype(int), tree.exposure, tree.variance, strict=True
    ):
        pooled = pd.DataFrame({side: counts[members[side]].sum(axis=1) for side in (first, second)})
        expected = segtopo.category_exposure(
            pooled.assign(rest=counts.sum(axis=1) - pooled.sum(axis=1))
        )
        assert (exposure, variance) == pytest.approx([each.iloc[0, 1] for each in expected])
        members.append(members[first] + members[second])
    assert sorted(
        hierarchy.dendrogram(tree.linkage, labels=tree.categories, no_plot=True)["ivl"]
    ) == list("abcde")


def test_the_null_variance_agrees_with_a_simulation():
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.integers(5, 200, (30, 3)))
    in_unit, sizes = counts.sum(axis=1).to_numpy(), counts.sum().to_numpy()
    first, second = (
        random.multinomial(size, in_unit / sizes.sum(), 20_000) / in_unit / (size / sizes.sum())
        for size in sizes[:2]
    )
    np.testing.assert_allclose(
        first.var(axis=0), segtopo.representation(counts).variance[0], rtol=0.05
    )
    exposures = first * second @ in_unit / sizes.sum()
    assert exposures.mean() == pytest.approx(1, abs=1e-4)
    assert exposures.var() == pytest.approx(
        segtopo.category_exposure(counts).variance.iloc[0, 1], rel=0.05
    )


@pytest.mark.parametrize("seed", range(5))
def test_planted_classes_are_recovered_and_a_random_city_merges_none(seed):
    random, names = np.random.default_rng(seed), list("uvwxyz")
    lean = random.uniform(0.1, 0.9, (200, 1))
    planted = pd.DataFrame(
        random.poisson(100 * np.where([1, 0, 1, 0, 1, 0], lean, 1 - lean)), columns=names
    )
    assert segtopo.uncover_classes(planted) == [["u", "w", "y"], ["v", "x", "z"]]
    assert segtopo.uncover_classes(pd.DataFrame(random.poisson(50, (200, 6)), columns=names)) == [
        [each] for each in names
    ]


def test_empty_units_and_categories_change_nothing():
    padded = pd.concat([WORKED, WORKED[:1] * 0], ignore_index=True).assign(nobody=0)
    assert (
        segtopo.cluster_categories(padded).exposure.tolist()
        == segtopo.cluster_categories(WORKED).exposure.tolist()
    )
    assert segtopo.uncover_classes(padded)[-1] == ["nobody"]


def test_over_representation_is_beyond_2_57_deviations():
    signs = segtopo.representation(pd.DataFrame([(60, 40), (40, 60), (700, 300), (300, 700)])).sign
    assert signs[0].tolist() == [0, 0, 1, -1]


def test_income_classes_become_groups(run, tmp_path):
    code, printed, _ = run(
        "classes",
        NEW_YORK_INCOME,
        "--city",
        "New York (households)",
        "--out",
        tmp_path / "classes.parquet",
    )
    assert code == 0 and printed.startswith("class,group") and printed.count("\n") == 11
    (city,) = segtopo.read_dataset(tmp_path / "classes.parquet").values()
    assert len(city) == 262 and 1 < len(city.groups) < 10
    assert (city.counts.sum(axis=1) == city.total).all()
    assert all(len(diagram) for diagram in segtopo.diagrams(city).values())
