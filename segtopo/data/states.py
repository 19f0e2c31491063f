"""The states: their codes, names and Census regions."""

from typing import NamedTuple


class State(NamedTuple):
    code: str
    fips: str
    name: str
    region: str


_BY_REGION = {
    "Northeast": "CT 09 Connecticut, ME 23 Maine, MA 25 Massachusetts, NH 33 New Hampshire, "
    "NJ 34 New Jersey, NY 36 New York, PA 42 Pennsylvania, RI 44 Rhode Island, VT 50 Vermont",
    "Midwest": "IL 17 Illinois, IN 18 Indiana, IA 19 Iowa, KS 20 Kansas, MI 26 Michigan, "
    "MN 27 Minnesota, MO 29 Missouri, NE 31 Nebraska, ND 38 North Dakota, OH 39 Ohio, "
    "SD 46 South Dakota, WI 55 Wisconsin",
    "South": "AL 01 Alabama, AR 05 Arkansas, DE 10 Delaware, DC 11 District of Columbia, "
    "FL 12 Florida, GA 13 Georgia, KY 21 Kentucky, LA 22 Louisiana, MD 24 Maryland, "
    "MS 28 Mississippi, NC 37 North Carolina, OK 40 Oklahoma, SC 45 South Carolina, "
    "TN 47 Tennessee, TX 48 Texas, VA 51 Virginia, WV 54 West Virginia",
    "West": "AK 02 Alaska, AZ 04 Arizona, CA 06 California, CO 08 Colorado, HI 15 Hawaii, "
    "ID 16 Idaho, MT 30 Montana, NV 32 Nevada, NM 35 New Mexico, OR 41 Oregon, UT 49 Utah, "
    "WA 53 Washington, WY 56 Wyoming",
    "Puerto Rico": "PR 72 Puerto Rico",
}

REGIONS = ("Northeast", "Midwest", "South", "West")
STATES = {
    entry[:2]: State(entry[:2], entry[3:5], entry[6:], region)
    for region, entries in _BY_REGION.items()
    for entry in entries.split(", ")
}
BY_FIPS = {state.fips: state for state in STATES.values()}
