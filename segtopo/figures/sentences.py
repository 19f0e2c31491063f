"""What a bar means, in shares, people and kilometres."""

import math

import numpy as np

from segtopo.data.city import City
from segtopo.figures import words
from segtopo.topology.diagram import Bar, Diagram
from segtopo.topology.methods import Method


def unit_name(city: City, unit: int) -> str:
    name = city.unit_names[unit]
    return f"{city.unit_kind} {name}" if name == city.geoids[unit] else name


def explain(diagram: Diagram, bar: Bar) -> str:
    """The core's size, people and share, then what sets it apart."""
    city, group = diagram.city, words.group_name(diagram.group)
    apart = _by_distance if diagram.method.recipe.by_distance else _by_share
    parts = [_who(city, group, bar), apart(diagram, bar, group)]
    if bar.people:
        overall = city.count(diagram.group).sum() / city.total.sum()
        parts.append(f"The whole {city.place.noun} is {overall:.0%} {group}.")
    if len(bar.core_positions) == 1:
        # False where it is not known.
        households = 2 * city.group_quarters[bar.core_positions[0]] <= bar.people
        often = (
            "one housing estate or a few blocks"
            if households
            else "a jail, a campus or one housing estate"
        )
        parts.append(f"A feature of one {city.unit_kind} is often {often}, so check what is there.")
    return " ".join(parts)


def _who(city: City, group: str, bar: Bar) -> str:
    if not bar.people:
        return (
            "Nobody who is counted lives in the middle of it: "
            "it may be water, a park, another town or land that is set aside."
        )
    home = f"home to {bar.people:,} {city.provenance.counted}"
    share = f"{bar.members / bar.people:.0%} {group}"
    if len(bar.core_positions) == 1:
        return (
            f"This {city.unit_kind} ({city.unit_names[bar.core_positions[0]]}), {home}, is {share}."
        )
    return f"These {len(bar.core_positions):,} {city.unit_kind}s, {home}, are {share}."


def _by_share(diagram: Diagram, bar: Bar, group: str) -> str:
    city, method = diagram.city, diagram.method
    kind, shares = city.unit_kind, city.share(diagram.group)
    if bar.dim == 1:
        ring = (
            f"A ring of {kind}s, each at least {100 - bar.birth:.0f}% {group}, surrounds the area"
        )
        if bar.death_position is None:
            return f"{ring}. Part of it lies outside the data, so this hole never fills."
        return f"{ring}, and inside the share falls to {shares[bar.death_position]:.0%}."
    peak = f"{shares[bar.birth_position]:.0%} in {unit_name(city, bar.birth_position)}"
    if bar.essential:
        if bar.birth == diagram.records["birth"].min():
            aside = (
                np.delete(shares, diagram.prepared.kept).max(initial=0) > shares[bar.birth_position]
            )
            but = f", outside the {kind}s that are set aside," if aside else ""
            return f"No peak in the {city.place.noun}{but} is higher than the one here, {peak}, so this bar never ends."
        return f"The peak here is {peak}. No route leads to a higher one, so this bar never ends."
    lowest = 100 * (1 - bar.death / method.cap)
    if method.recipe.whole_percents:
        # Whole percents tie, so the bound must hold for every unit that enters at this level.
        lowest = 100 * shares[np.floor(100 * shares + 1e-9) == round(lowest)].max()
    return (
        f"Any route to an area with a higher peak crosses a {kind} that is at most "
        f"{math.ceil(lowest - 1e-9)}% {group}."
    )


def _by_distance(diagram: Diagram, bar: Bar, group: str) -> str:
    method, scale = diagram.method, diagram.kilometres_per_unit or 1.0
    birth, death = bar.birth * scale, bar.death * scale
    majority = f"at least {method.majority}% {group}"
    if bar.dim == 0:
        each = f"{'Each' if len(bar.core_positions) > 1 else 'It'} is {majority}"
        if bar.essential:
            return f"{each}, and no larger such area lies within {_km(2 * death)}, so this bar never ends."
        other = "a more populous" if method.recipe.in_kilometres else "another"
        return f"{each}. Any route to {other} such area crosses a gap of about {_km(2 * death)}."
    gaps = f", with no gap wider than about {_km(2 * birth)}" if birth > 0 else ""
    return (
        f"{diagram.city.unit_kind.capitalize()}s that are {majority} surround the area{gaps}. Its middle is "
        f"{'more than' if bar.essential else 'about'} {_km(death)} from the nearest of them."
    )


def _km(kilometres: float) -> str:
    return f"{kilometres:.{0 if kilometres >= 9.95 else 1}f} km"


def explain_unplaced(
    method: Method, group: str, dim: int, birth: float, death: float, essential: bool
) -> str:
    """What can be said of a bar from an atlas, which does not know where it is."""
    name = words.group_name(group)
    if method.recipe.by_distance:
        end = 2 * death if dim == 0 else death
        length = (
            _km(end) if method.recipe.in_kilometres else f"{end / 2.5:.0f}% of the city's length"
        )
        length = f"{'more than' if essential else 'about'} {length}"
        areas = f"at least {method.majority}% {name}"
        if dim == 0:
            return f"An area that is {areas} lies {length} from any larger one."
        return f"Areas that are {areas} surround a place whose middle is {length} from them."
    high, low = (f"{1 - end / method.cap:.0%}" for end in (birth, death))
    if dim == 1:
        inside = (
            "a place outside the data" if essential else f"a place where the share falls to {low}"
        )
        return f"A ring of tracts about {high} {name} or more surrounds {inside}."
    if essential:
        return f"An area peaks at about {high} {name}, and no route leads from it to a higher peak."
    return f"An area peaks at about {high} {name}. Any route to a higher peak falls to about {low}."


def no_features(method: Method, group: str) -> str:
    name = words.group_name(group)
    if method.recipe.by_distance:
        return f"No majority tract: none here is at least {method.majority}% {name}, so there are no bars."
    return f"No tract here has a measurable {name} share, so there are no bars."
