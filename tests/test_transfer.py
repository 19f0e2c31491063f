"""A light fetch and a patient one, against the stand-in."""

import io
import time
import zipfile
from email.utils import formatdate

import numpy as np
import pandas as pd
import pytest

import segtopo
from segtopo import IncompleteFetchError, SegtopoError
from segtopo.data.census import download, transfer
from segtopo.sources import catalogue
from tests import bureau as mock

ARCHIVE = (
    "/programs-surveys/decennial/2020/data/01-Redistricting_File--PL_94-171/Kentucky/ky2020.pl.zip"
)
TRACTS = "/geo/tiger/GENZ2020/shp/cb_2020_21_tract_500k.zip"


def jefferson(**options):
    return segtopo.fetch(counties=["Jefferson County, KY"], keep=False, **options).frame


def downloads(home):
    return sorted(file.name for file in (home / "downloads").iterdir())


@pytest.fixture(scope="module")
def large_archive():
    """As many tracts and blocks as Illinois has, with counts as random as real ones."""
    random = np.random.default_rng(0)

    def invented(count, prefix):
        groups = pd.DataFrame(
            random.integers(0, 2000, (count, 4)), columns=["white", "black", "asian", "hispanic"]
        )
        return groups.assign(
            geoid=[f"{prefix}{n:06}" for n in range(count)],
            total=groups.sum(axis=1) + 9,
            group_quarters=3,
        )

    tracts = pd.concat(
        [pd.DataFrame(mock.units(2020, "tract")).drop(columns="geometry"), invented(3250, "21001")]
    )
    members = mock.pl_members(2020, tracts)
    # These repeat far enough apart that the compression cannot tell.
    blocks = mock.pl_members(2020, invented(3700, "21003"))
    with zipfile.ZipFile(
        content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, start in members.items():
            rest = b"".join(blocks[name].splitlines(keepends=True)[2:]).replace(
                b"|140|", b"|750|" if "geo" in name else b"|140|"
            )
            if "geo" not in name:
                rest = rest.replace(b"PLST|KY|000|01|", b"PLST|KY|000|01|9000").replace(
                    b"|000|03|", b"|000|03|9000"
                )
            archive.writestr(name, start + rest * 100)
    return content.getvalue()


def test_a_tract_fetch_takes_a_twentieth_of_a_large_archive_and_gives_the_same_dataset(
    bureau, large_archive, home, monkeypatch
):
    bureau.files[ARCHIVE], told = large_archive, []
    light = jefferson(tell=told.append)
    print(f"{bureau.sent[ARCHIVE]:,} of {len(large_archive):,} bytes. {told}")
    assert bureau.sent[ARCHIVE] <= 0.05 * len(large_archive)
    assert float(told[0].split()[2]) == pytest.approx(sum(bureau.sent.values()) / 1e6, abs=0.5)
    assert downloads(home) == ["cb_2020_21_tract_500k.zip", "ky2020.pl.tracts.zip"]
    monkeypatch.setenv("SEGTOPO_HOME", str(home / "other"))
    bureau.ranges = False
    pd.testing.assert_frame_equal(jefferson(tell=told.append), light)
    assert (
        f"about {len(large_archive) / 1e6:.1f} MB" in told[1]
        and "the whole file is taken" in told[2]
    )
    assert "ky2020.pl.zip" in downloads(home / "other")


def test_the_size_is_told_before_anything_is_downloaded(bureau):
    seen = []
    segtopo.fetch(["Louisville"], tell=lambda note: seen.append((note, len(bureau.asked))))
    segtopo.fetch(["Louisville"], tell=lambda note: seen.append(note))
    assert seen == [
        ("Downloading about 0.1 MB, from 4 files.", 0),
        "The Bureau's files are already on this machine.",
    ]


@pytest.mark.parametrize("fault", ["half", "dropped"])
def test_a_range_that_is_cut_short_gives_the_same_dataset_or_a_clear_error(bureau, home, fault):
    bureau.faulty, bureau.faults = ARCHIVE, [fault] * 20
    with pytest.raises(
        SegtopoError,
        match=r"ky2020\.pl\.zip: (a part of the file was cut short|the connection failed)",
    ):
        jefferson()
    assert downloads(home) == ["cb_2020_21_tract_500k.zip"]
    bureau.faults = [fault, fault]
    assert jefferson()["total"].tolist() == mock.units(2020, "tract")["total"].tolist()


def test_an_archive_whose_tracts_are_not_together_is_taken_whole(bureau, home):
    members = {
        name: content.splitlines(keepends=True) for name, content in mock.pl_members(2020).items()
    }
    mixed = {
        name: b"".join([*lines[:8], lines[-1], *lines[8:-1]]) for name, lines in members.items()
    }
    bureau.files[ARCHIVE] = mock.zipped(mixed)
    assert len(jefferson()) == 15 and downloads(home)[1:] == ["ky2020.pl.zip"]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(bureau, waits, as_date):
    told = []
    bureau.faulty, bureau.faults = (
        TRACTS,
        [(503, formatdate(time.time() + 300, usegmt=True) if as_date else "300")],
    )
    jefferson(tell=told.append)
    assert 280 <= sum(waits) <= 305 and told[1].startswith("Waiting")


def test_a_busy_server_is_waited_for_over_minutes(bureau, waits):
    bureau.faulty, bureau.faults = TRACTS, [429] * 15
    assert len(jefferson()) == 15 and sum(waits) >= 5 * 60


def test_a_server_that_asks_for_an_hour_is_asked_nothing_more(bureau):
    bureau.faults = [(429, "3600")]
    with pytest.raises(SegtopoError, match=r"not to be tried for 60 minutes.*resumes"):
        segtopo.fetch(metros=["Louisville"])
    assert len(bureau.asked) == 1


def test_requests_are_paced(bureau, waits, monkeypatch):
    monkeypatch.setattr(transfer, "monotonic", lambda: 100)
    jefferson()
    assert waits == [0, *[transfer.PACE_SECONDS] * (len(bureau.asked) - 1)]


def test_a_wait_can_be_cancelled_and_leaves_nothing_behind(bureau, home):
    def cancel(*_):
        raise KeyboardInterrupt

    bureau.faults = [429]
    with pytest.raises(KeyboardInterrupt):
        jefferson(file_progress=lambda _: cancel)
    assert downloads(home) == []


@pytest.mark.parametrize("fault", ["rejected", 403])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_refusal_is_named_and_the_second_host_is_tried_unless_a_mirror_is_set(
    bureau, kentucky, monkeypatch, fault, mirrored
):
    bureau.faulty, bureau.faults, told = TRACTS, [fault], []
    with mock.bureau(dict(kentucky)) as second:
        monkeypatch.setattr(download, "FILES", bureau.address)
        monkeypatch.setattr(download, "SECOND_HOST", second.address)
        cause = "“Request Rejected” page" if fault == "rejected" else "403"
        if mirrored:
            with pytest.raises(SegtopoError, match=cause):
                jefferson()
        else:
            monkeypatch.delenv("SEGTOPO_CENSUS_MIRROR")
            assert len(jefferson(tell=told.append)) == 15 and cause in told[1]
        assert second.asked == ([] if mirrored else [TRACTS])


def test_one_refused_file_loses_only_its_own_places_and_running_again_resumes(
    run, bureau, tmp_path
):
    indiana = mock.units(2020, "tract").assign(geoid=lambda each: "18019" + each["geoid"].str[5:])
    bureau.files |= mock.state_files(2020, indiana)
    bureau.faulty, bureau.faults = "cb_2020_18", [403] * 3
    with pytest.raises(
        IncompleteFetchError, match=r"Louisville metro; Clark County, IN: .*403.* again resumes"
    ) as raised:
        segtopo.fetch(["Louisville"], metros=["Louisville"], counties=["Clark County, IN"])
    assert raised.value.dataset.names == catalogue.saved()[0][0].names == ("Louisville, KY",)
    words = ["fetch", "--city", "Louisville", "--metro", "Louisville", "--out", tmp_path / "out"]
    code, printed, _ = run(*words)
    assert (
        code == 1 and printed.count("\n") == 2 and len(segtopo.read_dataset(tmp_path / "out")) == 1
    )
    assert "is left as it was" in run(*words)[2]
    bureau.asked.clear()
    assert (
        run(*words)[0] == 0
        and len(segtopo.read_dataset(tmp_path / "out")["Louisville metro"]) == 30
    )
    assert not any("_21_" in path or "Kentucky" in path for path in bureau.asked)


@pytest.mark.parametrize("path", [TRACTS, ARCHIVE])
def test_a_whole_zip_of_the_wrong_thing_is_not_kept_and_one_kept_before_is_replaced(
    bureau, home, path
):
    name, good, bad = (
        path.rpartition("/")[2],
        bureau.files[path],
        mock.zipped({"readme.txt": "Moved."}),
    )
    bureau.files[path] = bad
    with pytest.raises(
        SegtopoError, match=f"could not get .*{name}: .*(no layer|lacks the geographic header)"
    ):
        jefferson()
    assert not any(each.startswith(name[:8]) for each in downloads(home))
    (home / "downloads" / name).write_bytes(bad)
    bureau.files[path] = good
    assert len(jefferson()) == 15


def test_an_api_400_shows_its_reason_but_not_the_key_and_falls_back_to_the_archive(
    run, bureau, monkeypatch
):
    monkeypatch.setenv("SEGTOPO_CENSUS_API", bureau.address)
    monkeypatch.setenv("CENSUS_API_KEY", mock.KEY)
    bureau.faulty, bureau.faults = "/dec/pl", [400]
    code, printed, messages = run("fetch", "--city", "Louisville")
    assert code == 0 and '"Louisville, KY",6,' in printed
    assert (
        "unknown variable" in messages
        and "Using the archive" in messages
        and mock.KEY not in messages
    )


def test_louisville_is_not_fetched_by_half(bureau):
    bureau.files |= mock.place_file(mock.places()[:-1])
    with pytest.raises(SegtopoError, match=r"Louisville, KY: .* lacks 2148000"):
        segtopo.fetch(["Louisville"])
