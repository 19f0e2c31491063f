"""Reading a coordinate reference system that a user's file names."""

import re

import pyproj

from segtopo.base.errors import SegtopoError

# PROJ would open the file or the address that one of these names.
_OPENS_A_FILE = re.compile(
    r"init\s*=|grids|file|://(?!proj\.org/schemas|www\.opengis\.net/def)", re.I
)


def inert_crs(definition: str) -> pyproj.CRS:
    """The CRS, unless its definition refers to anything outside itself and PROJ's own database."""
    if _OPENS_A_FILE.search(definition):
        raise SegtopoError("its CRS refers to another file; save it again in an EPSG system")
    try:
        crs = pyproj.CRS.from_user_input(definition)
    except pyproj.exceptions.CRSError as error:
        raise SegtopoError(f"its CRS is not understood: {definition[:60]}") from error
    # A bound CRS carries a datum shift of its own, which may be a grid file.
    return crs.source_crs if crs.is_bound and crs.source_crs else crs
