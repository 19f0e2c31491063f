"""The words that every page and report uses: plain first, technical second."""

from collections.abc import Sequence

import pandas as pd

from segtopo.compare.profile import Profile
from segtopo.settings import CENSUS_GROUPS, Method, Settings

FILTRATIONS = {
    "cubical": "Peaks and dips (cubical)",
    "level-set": "Distances apart (level-set)",
    "graph": "Peaks only (graph)",
}
PRESETS = {"comparable": "Comparable", "paper": "As published"}
SCALES = {"preset": "As the preset says", "hellinger": "Shape only (Hellinger)", "none": "Unscaled"}
LEVELS = {"tract": "Tracts (about 4,000 people)", "block-group": "Block groups (about 1,400)"}
RULES = {
    "share": "5% of it is inside, or it covers 2% of the city",
    "intersects": "it meets the limits at all, as in the papers",
}
DIMENSIONS = ("Enclaves (H0)", "Holes (H1)")
SIZES = {
    "all": "Any size",
    "small": "Under 300,000",
    "medium": "300,000 to 500,000",
    "large": "500,000 to 1 million",
    "largest": "Over 1 million",
}

HELP = {
    "data": "A view uses one source, so estimated, exact and adults-only counts never mix.",
    "city": "Cities marked “map” have their tracts on this machine. The others show their bars only.",
    "group": "Whose share of each tract is mapped. Hispanic is of any race; White, Black and Asian "
    "are non-Hispanic.",
    "noise": "A share worked out from few people is shaky. The counts are redrawn at random many "
    "times, and a bar is drawn hollow if that could make it or erase it.",
    "year": "The year of the census.",
    "groups": "Whose neighbourhoods are compared. Hispanic is of any race; White, Black and Asian "
    "are non-Hispanic. WBAH is all four, WB is White and Black, and B is Black alone.",
    "filtration": "**Peaks and dips** reads a group's share like a landscape, and finds its hills "
    "and hollows. **Distances apart** starts from the tracts where the group is the majority, and "
    "measures the gaps between them. **Peaks only** finds the hills, moving from tract to "
    "neighbouring tract.",
    "preset": "**As published** follows the papers exactly, so a city's size and coastline affect "
    "the result. **Comparable** removes those effects.",
    "majority": "A tract starts an enclave if the group's share is at least this.",
    "scale": "Unscaled, a large city differs from a small one just by having more features.",
    "k": "How many clusters to sort the cities into. No number is the right one: see “How many "
    "clusters?” below the map.",
    "cities": "Cities that you name are used alone, or added to those that the filters above pick. "
    "Size counts the people in the city's tracts, some of which reach past its limits.",
}

CAUTION = (
    "Clusters are soft: many cities sit between two. They partly reflect who lives in a city, "
    "not only where. They are not a ranking, and shape says nothing about cause."
)
INDEX_MEANINGS = (
    "Dissimilarity is the percent of one group that would have to move to be spread like the "
    "other. Isolation is a group's percent share in the tract of its average member."
)


def group_name(group: str) -> str:
    return group.capitalize() if group in (*CENSUS_GROUPS, "other") else group


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capitalised(text).rstrip(".") + "."


def features(method: Method) -> str:
    if method.filtration == "level-set":
        return (
            "An enclave is a separate area where the group is the majority. A hole is an area "
            "that such areas surround."
        )
    enclave = "An enclave is an area where the group's share is higher than all around it."
    return enclave + (" A hole is an area where it is lower." if 1 in method.dims else "")


def method_name(method: Method) -> str:
    majority = f" from {method.majority}%" if method.filtration == "level-set" else ""
    return f"{method.filtration} filtration{majority}, {method.preset} preset"


def settings_name(settings: Settings, groups: Sequence[str]) -> str:
    scale = f", {SCALES[settings.scale].lower()}" if settings.scale else ""
    return (
        f"{listed([group_name(group) for group in groups])}; {method_name(settings.method)}{scale}"
    )


def figure_name(figure: tuple[str, str, str]) -> str:
    name, *groups = figure
    return " ".join(filter(None, ["–".join(map(group_name, filter(None, groups))), name]))


def figure_value(figure: tuple[str, str, str], value: float) -> str:
    if pd.isna(value):
        return "not defined"
    if figure[0] == "population":
        return f"{value / 1e6:.1f} million" if value >= 1e6 else f"{float(f'{value:.2g}'):,.0f}"
    return f"{value:.0f}%" if figure[0] == "share" else f"{value:.0f}"


def cluster_summary(profile: Profile, cluster: int) -> str:
    """The two figures, of different kinds, that most set a cluster apart from all the cities."""
    z_scores = profile.z_scores.loc[cluster].dropna()
    standing_out = z_scores[z_scores.abs() >= 0.3].sort_values(key=abs, ascending=False)
    # A group's isolation mostly repeats its share, so one of the two is enough.
    topics = [name if name == "dissimilarity" else group for name, group, _ in standing_out.index]
    parts = [
        f"{'higher' if z_score > 0 else 'lower'} {figure_name(figure)} "
        f"({figure_value(figure, profile.means.loc[cluster, figure])}, against "
        f"{figure_value(figure, profile.overall[figure])} overall)"
        for figure, z_score in standing_out[~pd.Index(topics).duplicated()].head(2).items()
    ]
    return sentence(f"on average, {listed(parts)}" if parts else "near the average on every figure")
