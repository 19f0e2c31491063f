"""A stand-in for the Census Bureau on loopback, with its paths and layouts, and invented states."""

import io
import json
import tempfile
import threading
import warnings
import zipfile
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import geopandas as gpd
import pandas as pd
import shapely

from segtopo.data.states import BY_FIPS

KEY = "0123456789abcdefsecret"
PAGES = {
    "html": b"<html>Sorry</html>",
    "rejected": b"<html><head><title>Request Rejected</title></head><body>Consult your administrator.</body></html>",
}
VARIABLES = {
    2020: {
        "P2_001N": "total",
        "P2_002N": "hispanic",
        "P2_005N": "white",
        "P2_006N": "black",
        "P2_008N": "asian",
        "P5_001N": "group_quarters",
    },
    2000: {
        "PL002001": "total",
        "PL002002": "hispanic",
        "PL002005": "white",
        "PL002006": "black",
        "PL002008": "asian",
    },
    2010: {
        "P002001": "total",
        "P002002": "hispanic",
        "P002005": "white",
        "P002006": "black",
        "P002008": "asian",
    },
}


def box(west, south, east, north):
    return shapely.box(-86 + west / 100, 38 + south / 100, -86 + east / 100, 38 + north / 100)


def places():
    """Louisville holds the first two of five columns of tracts, and 3% of the third."""
    # The old city is a place of its own, cut out of the balance.
    balance = box(0, 0, 2.03, 3).difference(box(0, 0, 1, 1))
    rows = [
        ("2148006", "Louisville/Jefferson County metro government (balance)", "", balance),
        ("2167944", "St. Matthews", "city", box(3.05, 0.05, 3.95, 0.95)),
        ("2100001", "Oak Grove", "city", box(4.1, 0.1, 4.9, 0.9)),
        ("2100002", "Oak Grove", "CDP", box(4.1, 1.1, 4.9, 1.9)),
        (
            "2100003",
            "Cañon-Clarke County unified government (balance)",
            "",
            box(4.1, 2.1, 4.9, 2.9),
        ),
        ("2148000", "Louisville", "city", box(0, 0, 1, 1)),
    ]
    return gpd.GeoDataFrame(rows, columns=["geoid", "NAME", "LSAD", "geometry"], crs=4269)


def units(year, level):
    parts, rows = 1 if level == "tract" else 2, []
    for number in range(15):
        column, row = divmod(number, 3)
        for part in range(parts):
            counts = [
                (900 + 37 * number + year) // parts,
                211 * number % 1000 // parts,
                30 // parts,
                50 // parts,
            ]
            rows.append(
                (
                    f"21111{number + 1:04}00{part + 1 if parts > 1 else ''}",
                    sum(counts) + 12,
                    *counts,
                    box(column, row + part / parts, column + 1, row + (part + 1) / parts),
                )
            )
    columns = ["geoid", "total", "white", "black", "asian", "hispanic", "geometry"]
    frame = gpd.GeoDataFrame(rows, columns=columns, crs=4269)
    return frame.assign(group_quarters=frame.index) if year == 2020 else frame


def centres(units, year=2020):
    """A centre of population inside each block group, or one inside each tract."""
    points = units.representative_point()
    lines = [
        f"{geoid[:2]},{geoid[2:5]},{geoid[5:11]},{geoid[11:] or 1},{total},{lat:+010.6f},{lon:+011.6f}"
        for geoid, total, lon, lat in zip(
            units["geoid"], units["total"], points.x, points.y, strict=True
        )
    ]
    if year == 2000:
        header = "state,county,tract,blkgrp,pop,cntrlatc,cntrlonc"
        return zipped(
            {"blkgrp_pop_centroid.txt": "\n".join([header, "01,001,020100,9,0,+.,-.", *lines, ""])}
        )
    header = "STATEFP,COUNTYFP,TRACTCE,BLKGRPCE,POPULATION,LATITUDE,LONGITUDE"
    return "\r\n".join([header, *lines, ""]).encode("utf-8-sig")


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def zipped_shapefile(frame, stem="shapes", encoding="UTF-8"):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_file(Path(folder, f"{stem}.shp"), encoding=encoding)
        parts = [
            part for part in Path(folder).iterdir() if encoding == "UTF-8" or part.suffix != ".cpg"
        ]
        return zipped({part.name: part.read_bytes() for part in parts})


def outlines(frame, year, summary_level):
    shapes = frame[[column for column in ("NAME", "LSAD", "geometry") if column in frame]]
    if year == 2000:  # A row for each polygon, no CRS, and tracts without their "00".
        ids = frame["geoid"].str
        parts = shapes.assign(
            STATE=ids[:2],
            COUNTY=ids[2:5],
            TRACT=ids[5:11].str.removesuffix("00"),
            BLKGROUP=ids[11:],
        )
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return zipped_shapefile(parts.explode().set_crs(None, allow_override=True))
    if year == 2010:
        return zipped_shapefile(
            shapes.assign(GEO_ID=f"{summary_level}0000US" + frame["geoid"]), encoding="ISO-8859-1"
        )
    if "LSAD" in shapes:
        shapes = shapes.assign(
            NAMELSAD=(frame["NAME"] + " " + frame["LSAD"]).str.strip(), LSAD="25"
        )
    return zipped_shapefile(shapes.assign(GEOID=frame["geoid"]))


def header_line(year, level, record, geoid, component="00"):
    if year == 2020:
        fields = [
            "PLST",
            "KY",
            level,
            "00",
            component,
            "000",
            "00",
            str(record),
            f"{level}0000US{geoid}",
            geoid,
        ]
        return "|".join(fields + [""] * 77 + ['Cañon "A"'] + [""] * 9)
    if year == 2000:
        line = f"uPL   KY{level}{component}000  {record:07}35{'':2}{geoid[:5]:5}".ljust(55)
        return f"{line}{geoid[5:11].removesuffix('00'):6}{geoid[11:12]:1}".ljust(400)
    line = f"PLST  KY{level}{component}000  {record:07}  {geoid[:5]:5}".ljust(54)
    return f"{line}{geoid[5:11]:6}{geoid[11:12]:1}{geoid[11:] if len(geoid) == 15 else '':4}".ljust(
        226
    ) + 'Cañon, "A"'.ljust(274)


def segment_line(year, record, row):
    fields = [
        "PLST",
        "KY",
        "000",
        "01",
        str(record) if year == 2020 else f"{record:07}",
        *["0"] * 144,
    ]
    other = row.total - row.hispanic - row.white - row.black - row.asian
    for position, count in {
        76: row.total,
        77: row.hispanic,
        80: row.white,
        81: row.black,
        83: row.asian,
        86: other,
    }.items():
        fields[position] = str(count)
    return ("|" if year == 2020 else ",").join(fields)


def pl_members(year, tracts=None, block_groups=None):
    """Each member's lines. In 2000, block groups come only as parts."""
    if tracts is None:
        tracts, block_groups = units(year, "tract"), units(year, "block-group")
    first, counts = tracts["geoid"].iloc[0], list(tracts.select_dtypes("number"))
    state = BY_FIPS[first[:2]].code.lower()
    water = tracts[:1].assign(geoid=first[:5] + "990099", **dict.fromkeys(counts, 0))
    tables = [
        ("040", "00", tracts[:1].assign(geoid=first[:2], **tracts[counts].sum())),
        ("140", "43", tracts[:1]),
        ("140", "00", pd.concat([tracts, water])),
    ]
    if block_groups is not None and year == 2000:
        half = block_groups[counts] // 2
        tables += [
            ("740", "00", block_groups.assign(**part))
            for part in (half, block_groups[counts] - half)
        ]
    elif block_groups is not None:
        tables.append(("150", "00", block_groups))
    rows = list(
        enumerate(
            ((level, part, row) for level, part, table in tables for row in table.itertuples()), 1
        )
    )
    ending = ".upl" if year == 2000 else f"{year}.pl"
    members = {
        f"{state}geo{ending}": [
            header_line(year, level, n, row.geoid, part) for n, (level, part, row) in rows
        ],
        f"{state}00001{ending}": [segment_line(year, n, row) for n, (_, _, row) in rows],
    }
    if year == 2020:
        members[f"{state}00003{ending}"] = [
            f"PLST|KY|000|03|{n}|{row.group_quarters}" + "|0" * 9 for n, (_, _, row) in rows
        ]
    return {name: "\r\n".join([*lines, ""]).encode("latin-1") for name, lines in members.items()}


def pl_archive(year):
    return zipped(pl_members(year))


def state_files(year, tracts, block_groups=None):
    """What the Bureau has of the state that these tracts are in, by path. It has no places."""
    state = BY_FIPS[tracts["geoid"].iloc[0][:2]]
    fips, postal, folder = state.fips, state.code.lower(), state.name.replace(" ", "_")
    members, redistricting = (
        pl_members(year, tracts, block_groups),
        f"01-Redistricting_File--PL_94-171/{folder}",
    )
    files = {
        2020: lambda: {
            f"/programs-surveys/decennial/2020/data/{redistricting}/{postal}2020.pl.zip": zipped(
                members
            )
        },
        2010: lambda: {f"/census_2010/{redistricting}/{postal}2010.pl.zip": zipped(members)},
        2000: lambda: {
            f"/census_2000/datasets/redistricting_file--pl_94-171/{folder}/{name}.zip": zipped(
                {name: content}
            )
            for name, content in members.items()
        },
    }[year]()
    points = "bg_popcen.zip" if year == 2000 else f"CenPop{year}_Mean_BG{fips}.txt"
    files[f"/geo/docs/reference/cenpop{year}/blkgrp/{points}"] = centres(
        tracts if block_groups is None else block_groups, year
    )
    for shapes, name, short, level in (
        (tracts, "tract", "tr", 140),
        (block_groups, "bg", "bg", 150),
    ):
        path = {
            2020: f"GENZ2020/shp/cb_2020_{fips}_{name}_500k",
            2010: f"GENZ2010/gz_2010_{fips}_{level}_00_500k",
            2000: f"PREVGENZ/{short}/{short}00shp/{short}{fips}_d00_shp",
        }[year]
        if shapes is not None:
            files[f"/geo/tiger/{path}.zip"] = outlines(shapes, year, level)
    return files


def place_file(shapes):
    return {
        f"/geo/tiger/GENZ2020/shp/cb_2020_{shapes['geoid'].iloc[0][:2]}_place_500k.zip": outlines(
            shapes, 2020, 160
        )
    }


def kentucky():
    files = place_file(places())
    for year in VARIABLES:
        files |= state_files(year, units(year, "tract"), units(year, "block-group"))
    return files


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", length=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def api(self, year, query):
        grouped = query["for"] == ["block group:*"]
        assert query["in"] == ["state:21 county:*" if grouped else "state:21"]
        names = query["get"][0].split(",")
        rows = [
            [str(getattr(row, VARIABLES[year][name])) for name in names]
            + [
                row.geoid[:2],
                row.geoid[2:5],
                row.geoid[5:11].removesuffix("00" if year == 2000 else ""),
                *row.geoid[11:],
            ]
            for row in units(year, "block-group" if grouped else "tract").itertuples()
        ]
        return json.dumps(
            [[*names, "state", "county", "tract", *["block group"] * grouped], *rows]
        ).encode()

    def do_HEAD(self):
        if (body := self.server.files.get(self.path)) is None:
            return self.answer(404)
        return self.answer(
            200, b"", len(body), **{"Accept-Ranges": "bytes" if self.server.ranges else "none"}
        )

    def do_GET(self):
        server, path, query = (
            self.server,
            urlsplit(self.path).path,
            parse_qs(urlsplit(self.path).query),
        )
        server.asked.append(self.path)
        if path.startswith("/data/") and query.get("key") != [KEY]:
            return self.answer(302, Location="/invalid_key.html")
        body = (
            self.api(int(path.split("/")[2]), query)
            if path.startswith("/data/")
            else server.files.get(path)
        )
        if body is None:
            return self.answer(404)
        fault = server.faults.pop(0) if server.faults and server.faulty in path else None
        if isinstance(fault, int):
            return self.answer(
                fault, f"error: unknown variable in {self.path}".encode() if fault == 400 else b""
            )
        if isinstance(fault, tuple):
            return self.answer(fault[0], **{"Retry-After": fault[1]})
        if fault in PAGES:
            return self.answer(200, PAGES[fault])
        status, headers = 200, {}
        if server.ranges and "Range" in self.headers:
            first, last = self.headers["Range"].removeprefix("bytes=").split("-")
            first, last = (
                (int(first), int(last)) if first else (max(len(body) - int(last), 0), len(body) - 1)
            )
            status, headers = 206, {"Content-Range": f"bytes {first}-{last}/{len(body)}"}
            body = body[first : last + 1]
        if fault in ("half", "dropped", "stalled"):
            self.answer(
                status, body[: len(body) // 2], None if fault == "half" else len(body), **headers
            )
            if fault == "stalled":
                server.stalled.set()
                self.rfile.read(1)
            return None
        server.sent[path] += len(body)
        with suppress(ConnectionError):  # A client that asked for a range need not take the whole.
            return self.answer(status, body, **headers)


@contextmanager
def bureau(files):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.faults, server.faulty = files, [], [], ""
        server.ranges, server.sent = True, Counter()
        server.stalled, server.address = threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
