"""What release 0.1.0 wrote and documented. Its files are of invented towns, and are never rewritten."""

import io
import json
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import segtopo
from segtopo import SegtopoError, Settings

FOLDER = Path(__file__).with_name("released")
DATASET, ATLAS = FOLDER / "0.1.0-dataset.parquet", FOLDER / "0.1.0-atlas.parquet"


def test_its_dataset_opens_whole():
    dataset, stored = segtopo.read_dataset(DATASET), gpd.read_parquet(DATASET)
    pd.testing.assert_frame_equal(dataset.frame, stored)
    assert dataset.provenance.as_attrs() == stored.attrs and dataset.notes == []
    states = [[state.code for state in place.states] for place in dataset.places]
    assert states == [["OH"], ["TX"], ["KY"], ["MO", "KS"], []]


def test_its_atlas_opens_whole_and_loses_nothing_when_saved_again(tmp_path):
    segtopo.read_atlas(ATLAS).save(tmp_path / "again.parquet")
    before, after = pd.read_parquet(ATLAS), pd.read_parquet(tmp_path / "again.parquet")
    for column in before:
        if column in ("counts", "indices", "bars", "shuffle_ratios"):
            old, new = (pd.json_normalize(each[column].explode()) for each in (before, after))
            pd.testing.assert_frame_equal(new[old.columns], old)
        else:
            np.testing.assert_array_equal(np.stack(after[column]), np.stack(before[column]))
    for name in ("title", "year", "source", "groups", "method_version"):
        assert after.attrs[name] == before.attrs[name]


def test_its_atlas_clusters_as_it_did(run):
    code, printed, _ = run("cluster", ATLAS, "--k", 2)
    assert code == 0
    expected = pd.read_csv(FOLDER / "0.1.0-clusters.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed))[expected.columns], expected)


def test_its_api_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec((FOLDER / "0.1.0-examples.txt").read_text(encoding="utf-8"), {})
    assert "Brooklyn (adults), NY" in capsys.readouterr().out


def test_a_dataset_made_from_its_adults_only_sample_still_counts_adults():
    frame = gpd.read_parquet(DATASET)
    frame.attrs["title"] = "Classes of New York and its boroughs, adults only, 2020"
    assert segtopo.Dataset(frame).provenance.counted == "adults"


@pytest.fixture
def of_another_method(tmp_path):
    table = pq.read_table(ATLAS)
    attrs = json.loads(table.schema.metadata[b"PANDAS_ATTRS"]) | {"method_version": 0}
    pq.write_table(
        table.replace_schema_metadata({"PANDAS_ATTRS": json.dumps(attrs)}), tmp_path / "older"
    )
    return segtopo.read_atlas(tmp_path / "older")


def test_an_atlas_of_another_method_works_alone_and_keeps_its_version(of_another_method, tmp_path):
    assert len(segtopo.cluster(of_another_method, k=2).labels) == 5
    with pytest.raises(SegtopoError, match="needs the tracts"):
        segtopo.change(of_another_method, of_another_method)
    of_another_method.save(tmp_path / "again")
    assert segtopo.read_atlas(tmp_path / "again").method_version == 0


@pytest.mark.parametrize(
    "read", [lambda: segtopo.read_dataset(DATASET), lambda: segtopo.read_atlas(ATLAS)]
)
def test_bars_of_two_methods_are_never_mixed(of_another_method, read):
    for pair in ((of_another_method, read()), (read(), of_another_method)):
        with pytest.raises(SegtopoError, match="“Five invented towns, 2020” has method version 0"):
            segtopo.place_among(*pair, Settings(preset="paper"))
