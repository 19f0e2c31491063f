"""What can be said of a bar without its units."""

import math
from typing import Any

from segtopo.figures import words
from segtopo.topology.methods import Method

ON_THE_GRID = "on the published recipe's coarse grid, "


def kilometres(length: float) -> str:
    return f"{length:.{1 if length >= 0.095 else 2}f} km"


def points_held(points: float, whole: float, noun: str) -> str:
    if math.isnan(points):
        return ""
    few = "under 1" if points else "none"
    held = f"{points:.0f}" if points >= 1 else few
    of = f"{whole:.0f} points" if not math.isnan(whole) else "points"
    return f"It holds {held} of the {noun}'s {of} of dissimilarity."


def share_at(method: Method, height: float) -> str:
    """The share that a bar's end stands for. A whole percent stands for all up to the next."""
    percent = 100 * (1 - height / method.cap)
    rounded_down = method.recipe.whole_percents and height > 0
    return f"{percent:.0f}–{percent + 1:.0f}%" if rounded_down else f"{percent:.0f}%"


def explain_unplaced(method: Method, group: str, bar: Any) -> str:
    """`bar` has the `dim`, `birth`, `death` and `essential` that an atlas keeps."""
    name, recipe = words.group_name(group), method.recipe
    if recipe.by_distance:
        end = 2 * bar.death if bar.dim == 0 else bar.death
        length = (
            kilometres(end) if recipe.in_kilometres else f"{end / 2.5:.0f}% of the map's length"
        )
        length = f"{'more than' if bar.essential else 'about'} {length}"
        areas = f"at least {method.majority}% {name}"
        if bar.dim == 0:
            claim = (
                f"an area that is {areas}, with any that it takes in, lies {length} from any other"
            )
        else:
            claim = f"areas that are {areas} surround a place whose middle is {length} from them"
    elif bar.dim == 1:
        falls = f"where the share falls to {share_at(method, bar.death)}"
        claim = (
            f"a ring that is nowhere under {share_at(method, bar.birth)} {name} surrounds a place "
            f"{'outside the data' if bar.essential else falls}"
        )
    else:
        claim = _peak_and_end(
            "an area",
            f"{share_at(method, bar.birth)} {name}",
            share_at(method, bar.death),
            bar.essential,
        )
    on_pixels = "measured on pixels, " if recipe.by_distance else ""
    return words.sentence((ON_THE_GRID if recipe.coarse else on_pixels) + claim)


def _peak_and_end(subject: str, peak: str, saddle: str, essential: bool) -> str:
    end = (
        "its bar never ends"
        if essential
        else f"joins another enclave where the share falls to {saddle}"
    )
    return f"{subject} peaks at {peak}, and {end}"


def explain_sketched(
    method: Method, group: str, bar: Any, counted: str, noun: str, whole: float
) -> str:
    """`bar` also has an atlas's summary of an enclave, and `whole` is the place's dissimilarity."""
    if method.recipe.by_distance:
        apart = explain_unplaced(method, group, bar)
    else:
        claim = _peak_and_end(
            "it", f"{bar.peak_share:.0f}%", f"{bar.saddle_share:.0f}%", bar.essential
        )
        apart = words.sentence(ON_THE_GRID * method.recipe.coarse + claim)
    parts = [
        f"This area, home to {bar.people:,.0f} {counted}, is {bar.share:.0f}% {words.group_name(group)}."
        if bar.people
        else "",
        points_held(bar.dissimilarity_points, whole, noun),
        apart,
        f"It lies within enclave {bar.within_rank}." if bar.within else "",
        "It is one census unit, which a jail, a campus or one housing estate can sway."
        if bar.units == 1
        else "",
    ]
    return " ".join(filter(None, parts))


def no_features(method: Method, group: str) -> str:
    name = words.group_name(group)
    if method.recipe.by_distance:
        return f"No majority tract: none that takes part is at least {method.majority}% {name}, so there are no bars."
    return f"No tract that takes part has a measurable {name} share, so there are no bars."
