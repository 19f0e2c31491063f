"""How maps show the units that take no part in a shape, and say why."""

from typing import NamedTuple

import numpy as np

from segtopo.base.arrays import Ints
from segtopo.data.city import City
from segtopo.figures import palette, words
from segtopo.topology.methods import NEARLY_EMPTY, PRESETS, Method
from segtopo.topology.set_aside import FEW_PEOPLE, GROUP_QUARTERS, KEPT, fewest_people, reasons


class Greyed(NamedTuple):
    """Units that a map does not colour."""

    reasons: Ints  # for each unit, KEPT or a key of `keys`
    keys: dict[int, tuple[str, str]]  # a colour and a label
    notes: dict[int, str]  # for the tooltips of some units


def greyed(city: City, method: Method | None = None) -> Greyed:
    """The units that `method` sets aside or, if it keeps them all, those too empty to have a share."""
    people = city.provenance.counted
    if method is None or PRESETS[method.preset].keeps_every_unit:
        keys = {FEW_PEOPLE: (palette.EMPTY, f"{NEARLY_EMPTY} {people} or fewer")}
        return Greyed(np.where(city.total > NEARLY_EMPTY, KEPT, FEW_PEOPLE), keys, {})
    why, fewest = reasons(city, method), fewest_people(city, method)
    keys = {
        FEW_PEOPLE: (palette.EMPTY, f"Set aside: {fewest:,} {people} or fewer"),
        GROUP_QUARTERS: (palette.QUARTERS, "Set aside: jails, dormitories and the like"),
    }
    notes = {
        unit: f"Set aside: too few {people} to stand for a neighbourhood."
        if why[unit] == FEW_PEOPLE
        else f"Set aside: {city.group_quarters[unit] / city.total[unit]:.0%} live in group quarters."
        for unit in np.flatnonzero(why != KEPT).tolist()
    }
    return Greyed(why, keys, notes)


def summary(city: City, method: Method) -> str:
    if PRESETS[method.preset].keeps_every_unit:
        return ""
    why, kind, people = reasons(city, method), city.unit_kind, city.provenance.counted
    causes = {
        FEW_PEOPLE: f"with {fewest_people(city, method):,} {people} or fewer",
        GROUP_QUARTERS: f"where over {method.group_quarters}% live in group quarters, such as jails and dormitories",
    }
    parts = [
        f"{words.counted(count, kind)} {cause}"
        for reason, cause in causes.items()
        if (count := int((why == reason).sum()))
    ]
    said = []
    if parts:
        held = city.total[why != KEPT].sum()
        said.append(
            f"Set aside, in grey: {words.listed(parts)}. They hold {held:,} of the {city.total.sum():,} {people}."
        )
    if np.isnan(city.group_quarters).any():
        said.append(
            "This data does not say everywhere who lives in group quarters, so a jail or a campus can make a bar."
        )
    return " ".join(said)
