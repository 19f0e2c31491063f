import io

import gudhi
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard
from sklearn import cluster, metrics

import segtopo
from segtopo.indices.rings import ring_groups
from segtopo.sequences.clustering import order_agreements
from segtopo.sequences.features import sequence_features, sublevel_points
from tests.invented import days, grid, only_city

STATES = ["home", "travel", "out"]


@pytest.mark.parametrize("length", [1, 2, 5, 8, 100, 1440])
def test_the_transform_is_the_product_with_the_walsh_matrix(length):
    size = 1 << (length - 1).bit_length()
    walsh = np.array(
        sorted(hadamard(size).tolist(), key=lambda row: np.count_nonzero(np.diff(row)))
    )
    sequences = np.random.default_rng(length).integers(0, 4, (3, length))
    expected = np.pad(sequences, ((0, 0), (0, size - length))) @ walsh.T / np.sqrt(size)
    np.testing.assert_allclose(segtopo.walsh_fourier(sequences), expected, atol=1e-12)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_features_equal_the_general_landscape_of_gudhis_diagram(order):
    sequences = np.random.default_rng(0).integers(0, 3, (12, 40))
    transforms = segtopo.walsh_fourier(sequences)
    line = np.linspace(transforms.min(), transforms.max(), 100)
    for values, feature in zip(transforms, sequence_features(sequences, order=order), strict=True):
        points = np.array(
            [pair for _, pair in gudhi.CubicalComplex(vertices=values).persistence()]
        ).clip(max=values.max())
        assert sorted(sublevel_points(values).tolist()) == sorted(points.tolist())
        np.testing.assert_allclose(
            feature, segtopo.persistence_landscapes(points, order, line)[-1], atol=1e-12
        )


def test_three_planted_kinds_of_day_are_recovered():
    kinds, diaries = days(900)
    found = segtopo.cluster_sequences(pd.DataFrame(diaries), parts=6)
    ari = metrics.adjusted_rand_score(kinds, found.labels)
    theirs = cluster.KMeans(3, n_init=10, random_state=0).fit(sequence_features(diaries)).inertia_
    print(f"ARI {ari:.3f}, inertia {found.inertia / theirs:.4f} of scikit-learn's")
    assert ari > 0.9 and found.inertia <= 1.02 * theirs


@pytest.fixture
def diary():
    kinds, diaries = days(30)
    table = pd.DataFrame(np.array(STATES)[diaries[:, ::30]]).add_prefix("t")
    table.insert(0, "id", [f"{number:03}" for number in range(30)])
    return kinds, table


@pytest.mark.parametrize(
    "save",
    [
        lambda table, path: table.to_csv(path, index=False),
        lambda table, path: table.to_csv(path, index=False, header=False),
        lambda table, path: table.to_csv(path, index=False, sep=";", encoding="utf-8-sig"),
        lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
        lambda table, path: path.write_text(
            "Diaries\n\n"
            + table.to_csv(index=False).replace("\n", "\n,,\n").replace("home", " Home", 9)
        ),
        lambda table, path: (
            table.to_excel(path.with_suffix(".xlsx"), index=False)
            or path.with_suffix(".xlsx").rename(path)
        ),
    ],
)
def test_a_table_as_people_save_it(run, tmp_path, diary, save):
    kinds, table = diary
    save(table, tmp_path / "diary.csv")
    code, printed, messages = run("sequences", tmp_path / "diary.csv", "--states", ",".join(STATES))
    found = pd.read_csv(io.StringIO(printed), dtype={"id": str})
    assert code == 0 and "home = 0, travel = 1, out = 2" in messages.lower()
    assert list(found) == ["id", "cluster"] and found["id"].tolist() == table["id"].tolist()
    assert metrics.adjusted_rand_score(kinds, found["cluster"]) == 1


def test_a_covariate_gives_each_clusters_share(run, tmp_path, diary):
    kinds, table = diary
    table.assign(Year=np.where(kinds == 0, 2001, 2017)).to_csv(tmp_path / "diary.csv", index=False)
    printed = run(
        "sequences",
        tmp_path / "diary.csv",
        "--covariate",
        "year",
        "--shares",
        "--states",
        ",".join(STATES),
    )[1]
    shares = pd.read_csv(io.StringIO(printed)).groupby("Year")["share"].agg(sorted)
    assert shares.to_dict() == {2001: [0, 0, 1], 2017: [0, 0.5, 0.5]}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id,a,b,c\n1,x,y,x\n2,x,y\n", [], "line 3 has 3 cells"),
        ("id,a,b,c\n1,x,,x\n2,x,y,y\n", [], "line 2 has a blank state"),
        ("id,a,b,c\n1,x,y,x\n2,x,y,z\n", ["--states", "x,y"], "leaves out z"),
        ("id,a,b,c\n1,x,y,x\n2,x,y,x\n", [], "only 1 distinct"),
        ("", [], "needs rows"),
    ],
)
def test_a_bad_table_is_explained(run, tmp_path, text, options, cause):
    (tmp_path / "bad.csv").write_text(text)
    code, _, messages = run("sequences", tmp_path / "bad.csv", *options)
    assert code == 1 and "bad.csv" in messages and cause in messages


def test_rings_run_from_the_centre_outward():
    city = only_city(grid([[0, 0, 100, 100, 100, 100, 0, 0]]))
    assert [city.groups[place] for place in ring_groups(city)] == ["black"] * 32 + ["white"] * 32


def test_first_order_clusters_of_cities_mostly_reflect_composition():
    scores = order_agreements(
        segtopo.city_sequences(segtopo.starter_atlas()), 3, ["white", "black", "asian", "hispanic"]
    )
    assert scores[1] >= 0.9 > scores.min()
