"""What each index means, and whose it is."""

from typing import NamedTuple


class Entry(NamedTuple):
    name: str
    meaning: str
    citation: str


INDICES = {
    "dissimilarity": Entry(
        "dissimilarity",
        "The percent of one group that would have to move to be spread like the other.",
        "Duncan and Duncan, 1955",
    ),
    "isolation": Entry(
        "isolation", "The group's percent share in the tract of its average member.", "Bell, 1954"
    ),
    "exposure": Entry(
        "exposure",
        "The second group's percent share in the tract of the first's average member.",
        "Lieberson, 1981",
    ),
    "gini": Entry(
        "Gini",
        "How much the group's share differs between two residents' tracts, as a percent of the most it could.",
        "James and Taeuber, 1985",
    ),
    "theil": Entry(
        "Theil's H",
        "How much less mixed the average tract is than the city, in percent.",
        "Theil and Finizza, 1971",
    ),
    "divergence": Entry(
        "divergence",
        "How surprising the average tract's mix is, given the city's; 0 is no surprise.",
        "Roberto, 2015",
    ),
    "correlation_ratio": Entry(
        "correlation ratio",
        "Isolation, adjusted for the group's size, from 0 to 100.",
        "White, 1986",
    ),
    "moran": Entry(
        "Moran's I",
        "Whether neighbouring tracts have like shares: near 1 they do, near 0 they do not.",
        "Moran, 1950",
    ),
}

LOCAL = {
    "location_quotient": Entry(
        "location quotient",
        "A tract's share of the group, as a multiple of the city's.",
        "Isard, 1960",
    ),
    "divergence": Entry(
        "local divergence", "How far a tract's mix is from the city's.", "Roberto, 2015"
    ),
}
