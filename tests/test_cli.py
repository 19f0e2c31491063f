import io
import os
import subprocess
import sys

import pandas as pd
import pytest

from tests.invented import grid, several


@pytest.fixture
def data(tmp_path):
    several(5).to_parquet(tmp_path / "data.parquet")
    return tmp_path / "data.parquet"


def table(result):
    code, out, messages = result
    assert code == 0, messages
    return pd.read_csv(io.StringIO(out))


def test_diagrams_prints_each_bar(run, tmp_path):
    grid([[90, 20, 70]]).to_parquet(tmp_path / "row.parquet")
    assert run("diagrams", tmp_path / "row.parquet", "--groups", "B")[1].splitlines() == [
        "city,group,dim,birth,death,essential,birth_unit,death_unit",
        "Testville,black,0,10,100,True,r0c0,",
        "Testville,black,0,30,80,False,r0c2,r0c1",
    ]
    found = table(run("diagrams", tmp_path / "row.parquet", "--groups", "black", "--units"))
    assert found[["core", "reach"]].to_numpy().tolist() == [
        ["r0c0", "r0c0 r0c1 r0c2"],
        ["r0c2", "r0c2"],
    ]


@pytest.mark.parametrize("year", [[], ["--year", "2010"]])
def test_cluster_prints_the_112_cities(run, year):
    found = table(run("cluster", *year))
    assert list(found.columns[:3]) == ["city", "cluster", "medoid"]
    assert (len(found), found["medoid"].nunique()) == (112, 4)


def test_a_dataset_and_its_atlas_cluster_alike(run, data, tmp_path):
    assert run("build", data, "--out", tmp_path / "atlas")[0] == 0
    options = ["--k", "2", "--filtration", "graph", "--preset", "paper", "--firmness"]
    assert run("cluster", data, *options) == run("cluster", tmp_path / "atlas", *options)


def test_indices_prints_a_chosen_city(run, data):
    found = table(run("indices", data, "--city", "city 3"))
    assert list(found.columns[:5]) == ["city", "index", "group", "other_group", "value"]
    assert set(found["city"]) == {"City 3"}
    assert {"dissimilarity", "exposure", "isolation"} <= set(found["index"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["diagrams", "{folder}/missing.parquet"], "missing.parquet: No such file"),
        (["--data", "{folder}/missing.parquet"], "missing.parquet: No such file"),
        (["diagrams", "{folder}/notes.txt"], "notes.txt: not a readable Parquet file"),
        (["diagrams", "{folder}"], "directory"),
        (
            ["diagrams", "{data}", "--city", "City 33"],
            "data.parquet: no city named 'City 33'; try City 3",
        ),
        (["diagrams", "{data}", "--groups", "blak"], "no group named 'blak'; try black"),
        (["cluster", "{data}", "--k", "6"], "only 5 distinct shapes"),
        (["cluster", "--k", "0"], "at least 1"),
        (["cluster", "--filtration", "level-set", "--majority", "40"], "needs the tracts"),
        (["cluster", "--filtration", "rips"], "invalid choice"),
        (["build", "{data}", "--out", "{data}"], "would overwrite"),
        (["build", "{folder}/notes.txt", "--out", "{data}"], "notes.txt"),
    ],
)
def test_bad_input_gets_one_line_and_overwrites_nothing(run, data, tmp_path, words, cause):
    (tmp_path / "notes.txt").write_text("not a table")
    before = data.read_bytes()
    code, out, messages = run(*(word.format(folder=tmp_path, data=data) for word in words))
    assert code != 0 and out == "" and messages.count("\n") == 1
    assert cause in messages
    assert data.read_bytes() == before


def test_a_name_stays_text_in_a_spreadsheet(run, tmp_path):
    grid([[90, 20]], city="=1+1").to_parquet(tmp_path / "formula.parquet")
    assert set(table(run("indices", tmp_path / "formula.parquet"))["city"]) == {"'=1+1"}


def test_help_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "segtopo", "--help"],
        capture_output=True,
        text=True,
    )
    assert "diagrams" in done.stdout
    assert not any(heavy in done.stderr for heavy in ("numpy", "pandas", "streamlit", "shapely"))


def test_every_exported_name_exists():
    import segtopo

    assert all(getattr(segtopo, name).__name__ == name for name in segtopo.__all__)


def test_no_kernel_is_compiled_twice(data, tmp_path):
    command = [
        sys.executable,
        "-m",
        "segtopo",
        "cluster",
        data,
        "--filtration",
        "level-set",
        "--algorithm",
        "frechet",
    ]
    for attempt in ("first", "second"):
        environment = os.environ | {
            "NUMBA_DEBUG_CACHE": "1",
            "SEGTOPO_CACHE": str(tmp_path / attempt),
        }
        printed = subprocess.check_output(command, env=environment, text=True)
    assert "data loaded" in printed and "data saved" not in printed


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["--help", "distances"])
def test_a_disk_that_fills_under_standard_output_gives_one_line(tmp_path, command, unbuffered):
    resource = pytest.importorskip("resource")
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-m", "segtopo", command],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.endswith("segtopo: standard output cannot be written: File too large\n")
