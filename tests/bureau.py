"""A stand-in for the Census Bureau on loopback, with its paths and layouts and an invented Kentucky."""

import io
import json
import tempfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import geopandas as gpd
import pandas as pd
import shapely

KEY = "0123456789abcdefsecret"
VARIABLES = {
    2020: {
        "P2_001N": "total",
        "P2_002N": "hispanic",
        "P2_005N": "white",
        "P2_006N": "black",
        "P2_008N": "asian",
        "P5_001N": "group_quarters",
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


def places(year):
    """Louisville holds the first two of five columns of tracts, and 3% of the third."""
    rows = [
        (
            "2148006",
            "Louisville/Jefferson County metro government (balance)",
            "",
            box(0, 0, 2.03, 3),
        ),
        ("2167944", "St. Matthews", "city", box(3.05, 0.05, 3.95, 0.95)),
        ("2100001", "Oak Grove", "city", box(4.1, 0.1, 4.9, 0.9)),
        ("2100002", "Oak Grove", "CDP", box(4.1, 1.1, 4.9, 1.9)),
        (
            "2100003",
            "Cañon-Clarke County unified government (balance)",
            "",
            box(4.1, 2.1, 4.9, 2.9),
        ),
    ]
    if year == 2020:  # The old city is a place of its own, cut out of the balance.
        rows[0] = (*rows[0][:3], rows[0][3].difference(box(0, 0, 1, 1)))
        rows.append(("2148000", "Louisville", "city", box(0, 0, 1, 1)))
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


def centres(units):
    """A centre of population inside each block group, or one inside each tract."""
    points = units.representative_point()
    lines = [
        f"{geoid[:2]},{geoid[2:5]},{geoid[5:11]},{geoid[11:] or 1},{total},{lat:+010.6f},{lon:+011.6f}"
        for geoid, total, lon, lat in zip(
            units["geoid"], units["total"], points.x, points.y, strict=True
        )
    ]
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


def pl_archive(year, state="ky", tracts=None):
    tracts = units(year, "tract") if tracts is None else tracts
    water = tracts[:1].assign(
        geoid=tracts["geoid"].iloc[0][:5] + "990000", total=0, white=0, black=0, asian=0, hispanic=0
    )
    tables = [
        ("040", "00", tracts[:1].assign(geoid="21")),
        ("140", "43", tracts[:1]),
        ("140", "00", pd.concat([tracts, water])),
        ("150", "00", units(year, "block-group")),
    ]
    rows = [
        (level, component, row) for level, component, table in tables for row in table.itertuples()
    ]
    header = [
        header_line(year, level, n, row.geoid, component)
        for n, (level, component, row) in enumerate(rows, 1)
    ]
    segment = [segment_line(year, n, row) for n, (_, _, row) in enumerate(rows, 1)]
    members = {f"{state}geo{year}.pl": header, f"{state}00001{year}.pl": segment}
    if year == 2020:
        members[f"{state}00003{year}.pl"] = [
            f"PLST|KY|000|03|{n}|{row.group_quarters}" + "|0" * 9
            for n, (_, _, row) in enumerate(rows, 1)
        ]
    return zipped(
        {name: "\r\n".join([*lines, ""]).encode("latin-1") for name, lines in members.items()}
    )


def kentucky():
    tiger, redistricting = "/geo/tiger/GENZ", "01-Redistricting_File--PL_94-171/Kentucky"
    files = {
        f"/programs-surveys/decennial/2020/data/{redistricting}/ky2020.pl.zip": pl_archive(2020),
        f"/census_2010/{redistricting}/ky2010.pl.zip": pl_archive(2010),
    }
    for year in (2020, 2010):
        files[f"/geo/docs/reference/cenpop{year}/blkgrp/CenPop{year}_Mean_BG21.txt"] = centres(
            units(year, "block-group")
        )
    for name, number, level in (
        ("tract", 140, "tract"),
        ("bg", 150, "block-group"),
        ("place", 160, None),
    ):
        for year, path in (
            (2020, f"2020/shp/cb_2020_21_{name}_500k"),
            (2010, f"2010/gz_2010_21_{number}_00_500k"),
        ):
            files[f"{tiger}{path}.zip"] = outlines(
                units(year, level) if level else places(year), year, number
            )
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
            + [row.geoid[:2], row.geoid[2:5], row.geoid[5:11], *row.geoid[11:]]
            for row in units(year, "block-group" if grouped else "tract").itertuples()
        ]
        return json.dumps(
            [[*names, "state", "county", "tract", *["block group"] * grouped], *rows]
        ).encode()

    def do_GET(self):
        path, query = urlsplit(self.path).path, parse_qs(urlsplit(self.path).query)
        self.server.asked.append(self.path)
        if path.startswith("/data/") and query.get("key") != [KEY]:
            return self.answer(302, Location="/invalid_key.html")
        body = (
            self.api(int(path.split("/")[2]), query)
            if path.startswith("/data/")
            else self.server.files.get(path)
        )
        if body is None:
            return self.answer(404)
        faults = self.server.faults if self.server.faulty in path else []
        fault = faults.pop(0) if faults else None
        if isinstance(fault, int):
            return self.answer(fault)
        if fault == "html":
            return self.answer(200, b"<html>Sorry</html>")
        if fault in ("half", "dropped", "stalled"):
            self.answer(200, body[: len(body) // 2], None if fault == "half" else len(body))
            if fault == "stalled":
                self.server.stalled.set()
                self.rfile.read(1)
            return None
        return self.answer(200, body)


@contextmanager
def bureau(files):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.faults, server.faulty = files, [], [], ""
        server.stalled, server.address = threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
