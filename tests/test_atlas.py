import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import segtopo
from segtopo import Dataset, Settings
from segtopo.base.paths import BUNDLED
from tests.invented import grid, several


@pytest.fixture
def saved(tmp_path):
    atlas = segtopo.build_atlas(
        Dataset(pd.concat([several(4), grid([[0]], 0, city="Empty")])), chance=True
    )
    atlas.save(tmp_path / "atlas.parquet")
    return atlas, tmp_path / "atlas.parquet"


def test_an_atlas_comes_back_whole(saved):
    atlas, path = saved
    again = segtopo.read_atlas(path)
    assert (again.methods, again.provenance) == (atlas.methods, atlas.provenance)
    for array in ("records", "ratios", "rings", "traits"):
        np.testing.assert_array_equal(getattr(again, array), getattr(atlas, array))
    for table in ("cities", "counts", "indices"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(atlas, table))


def test_pandas_reads_an_atlas_and_finds_no_unit(saved):
    atlas, path = saved
    table = pd.read_parquet(path)
    assert table.attrs["segtopo_atlas_version"] == 2
    bars = pd.json_normalize(table["bars"].explode().dropna())
    assert len(bars) == len(atlas.records)
    assert "u000" not in table.to_json()


def test_a_later_format_is_refused_by_name(saved):
    table = pq.read_table(saved[1])
    attrs = json.dumps({"segtopo_atlas_version": 99})
    pq.write_table(table.replace_schema_metadata({"PANDAS_ATTRS": attrs}), saved[1])
    with pytest.raises(segtopo.SegtopoError, match=r"atlas\.parquet: .* 99, which needs a newer"):
        segtopo.read_atlas(saved[1])


def test_a_setting_that_the_atlas_lacks_needs_the_tracts():
    with pytest.raises(segtopo.NeedsUnitsError, match="needs the tracts"):
        segtopo.cluster(segtopo.starter_atlas(), Settings("level-set", majority=40))


def test_what_ships_is_small():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 20_000_000


@pytest.mark.parametrize("year", [2020, 2010, 2000])
def test_the_starter_atlas_is_what_the_code_builds(real_data, year):
    dataset = segtopo.read_dataset(real_data / "exact" / f"cities-{year}.parquet")
    shipped = segtopo.starter_atlas(year)
    built = segtopo.build_atlas(dataset, map(Settings.of, shipped.methods))
    assert len(shipped.names) == 112 and shipped.provenance.source.startswith(
        dataset.provenance.source
    )
    np.testing.assert_array_equal(shipped.records, built.records)
    np.testing.assert_allclose(shipped.traits, built.traits, atol=1e-9)
    np.testing.assert_array_equal(shipped.rings, built.rings)
    pd.testing.assert_frame_equal(shipped.indices.iloc[:, :5], built.indices.iloc[:, :5])
    akron = segtopo.build_atlas(dataset, map(Settings.of, shipped.methods), ["Akron"], chance=True)
    np.testing.assert_allclose(shipped.ratios[:1], akron.ratios)
    pd.testing.assert_frame_equal(shipped.indices[: len(akron.indices)], akron.indices)
