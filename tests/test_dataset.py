import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import segtopo
from segtopo import Dataset, SegtopoError
from tests.invented import grid, only_city, units

BLACK = [[10, 20], [30, 40]]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("black", np.nan, "r0c1 .* blank count in column black"),
        ("black", -1, "r0c1 .* -1.* in column black"),
        ("black", 2.5, "r0c1 .* 2.5 in column black"),
        ("black", np.inf, "r0c1 .* inf in column black"),
        ("black", 101, "r0c1 .* 101 in column black, above its total of 100"),
        ("total", np.nan, "r0c1 .* blank count in column total"),
        ("geoid", "r0c0", "r0c0 .* more than once"),
        ("geoid", "1.7031E+10", r"1.7031E\+10 was rounded by a spreadsheet"),
        ("city", None, "row 2 has no city"),
        ("geometry", None, "r0c1 .* people but no shape"),
        ("geometry", shapely.Point(5e5, 4e6), "r0c1 .* no area"),
    ],
)
def test_a_bad_cell_is_named(column, value, message):
    frame = grid(BLACK).astype({"black": float, "total": float})
    frame.loc[1, column] = value
    with pytest.raises(SegtopoError, match=message):
        Dataset(frame)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.set_crs(None, allow_override=True), "no coordinate reference system"),
        (lambda frame: frame.set_crs(4326, allow_override=True), "CRS .* is probably wrong"),
        (lambda frame: frame.drop(columns="total"), "no column named total"),
        (lambda frame: frame.drop(columns=["black", "white"]), "no column of counts"),
        (lambda frame: frame.iloc[:0], "no units"),
        (lambda frame: pd.DataFrame(frame), "no geometry"),
        (lambda frame: frame.assign(Black=1), "two columns are named black"),
    ],
)
def test_a_bad_frame_is_explained(change, message):
    with pytest.raises(SegtopoError, match=message):
        Dataset(change(grid(BLACK)))


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.rename(columns={"geoid": "GEOID", "total": " Total", "black": "Black"}),
        lambda frame: frame.astype({"black": str, "total": float}),
        lambda frame: frame.rename_geometry("shape"),
        lambda frame: frame.set_index("geoid"),
        lambda frame: frame.reindex([0, 1, 9, 2, 3]),
        lambda frame: frame.assign(county="Cook"),
        lambda frame: frame.set_geometry(frame.force_3d()),
    ],
)
def test_an_untidy_frame_reads_like_a_clean_one(change):
    assert only_city(change(grid(BLACK))).fingerprint == only_city(grid(BLACK)).fingerprint


def test_rows_with_no_shape_are_passed_over_if_empty_or_elsewhere():
    extra = pd.DataFrame(
        {"city": ["Testville", "Elsewhere"], "geoid": ["water", "far"], "total": [0, 50]}
    )
    dataset = Dataset(pd.concat([grid(BLACK), extra]))
    assert (dataset.names, len(dataset["Testville"])) == (("Testville",), 4)
    assert "far, water" in dataset.notes[0]


@pytest.mark.parametrize("geoid", [8031000102, 8031000102.0, "8031000102", "8031000102.0"])
def test_a_tract_id_gets_its_zero_back(geoid):
    assert only_city(grid([[5]]).assign(geoid=geoid)).geoids[0] == "08031000102"


def test_a_bow_tie_is_repaired_and_reported():
    dataset = Dataset(units([shapely.Polygon([(0, 0), (900, 900), (900, 0), (0, 900)])], [5]))
    assert dataset.frame.to_crs(32616).area[0] == pytest.approx(900**2 / 2, rel=1e-3)
    assert "repaired: u00000" in dataset.notes[0]


def test_default_groups_are_the_census_ones_or_else_all():
    city = only_city(grid(BLACK).assign(other=0))
    assert list(segtopo.diagrams(city)) == ["white", "black"]
    city = only_city(grid(BLACK).rename(columns={"black": "Catholic", "white": "Protestant"}))
    assert list(segtopo.diagrams(city)) == ["Catholic", "Protestant"]


def test_a_saved_dataset_keeps_its_units_and_source(tmp_path):
    frame = grid(BLACK)
    frame.attrs = {"title": "Trial", "year": 1990, "source": "Invented"}
    Dataset(frame).save(tmp_path / "trial.parquet")
    again = segtopo.read_dataset(tmp_path / "trial.parquet")
    assert again.provenance.as_attrs() == frame.attrs
    assert again["Testville"].fingerprint == only_city(frame).fingerprint
    assert len(gpd.read_parquet(tmp_path / "trial.parquet")) == 4


def test_the_new_york_sample_is_whole_and_named_as_adults():
    sample = segtopo.new_york()
    assert all("adults" in name for name in sample) and len(sample) == 6
    city = sample["New York (adults), NY"]
    assert len(city) == 2325
    assert city.total.sum() == pytest.approx(7_063_961, rel=1e-4)
    assert sample.population.sum() == 2 * city.total.sum()
