"""The pickers, and so the names in the URL, that every page shares.

`side` tells apart two sets of pickers on one page; it ends each name in the URL.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from segtopo.atlas.model import Atlas, settled
from segtopo.base.errors import SegtopoError
from segtopo.data import areas
from segtopo.data.groups import GROUP_SHORTCUTS, default_groups
from segtopo.data.place import nouns
from segtopo.data.selection import SIZES, areas_of, select_cities
from segtopo.data.states import STATES
from segtopo.figures import words
from segtopo.sources import catalogue
from segtopo.sources.catalogue import Source
from segtopo.sources.related import counterpart
from segtopo.topology.methods import DEFAULT_MAJORITY, FILTRATIONS, PRESETS
from segtopo.topology.settings import DEFAULT_K, DEFAULT_ORDERS, DEFAULTS, Settings, algorithms_for
from segtopo.ui.shared import shell, state, visitor

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

Option = TypeVar("Option")

LARGEST_K = 10
_PLACES = {catalogue.CITIES: "Cities", catalogue.METROS: "Metro areas"}
_EXPONENTS = {1: "1", 2: "2", 3: "3"}


def select(
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option | None = None,
    text: Callable[[Option], str] = str,
    changes: Callable[[Any], Mapping[str, object]] | None = None,
    help: str | None = None,
) -> Option:
    value = state.one(name, options, options[0] if default is None else default)
    st.selectbox(label, options, format_func=text, help=help, **state.bound(name, value, changes))
    return value


def switch(
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option | None = None,
    text: Callable[[Option], str] = str,
    help: str | None = None,
    bare: bool = False,
) -> Option:
    value = state.one(name, options, options[0] if default is None else default)
    st.segmented_control(
        label,
        options,
        required=True,
        format_func=lambda option: shell.plain(text(option)),
        help=help,
        width="content" if bare else "stretch",
        label_visibility="collapsed" if bare else "visible",
        **state.bound(name, value),
    )
    return value


def number(
    label: str,
    name: str,
    low: int,
    high: int,
    default: int,
    help: str | None = None,
    form: str = "%d",
) -> int:
    value = state.one(name, range(low, high + 1), default)
    st.slider(label, low, high, format=form, help=help, **state.bound(name, value))
    return value


def source() -> Source:
    return year(family())


def family() -> list[Source]:
    """The same cities in each year that there is."""
    everything = visitor.sources()
    labels = {each.family: each.label for each in everything}
    # A link may name a metro area and nothing else.
    implied = catalogue.METROS if _is_metro(state.text("city")) else everything[0].family
    chosen = state.one("data", list(labels), state.one("places", list(_PLACES), implied))
    if state.text("data") not in (None, *labels):
        st.warning("The data that this link names is not on this machine, so other data is shown.")
    st.segmented_control(
        "Places",
        list(_PLACES),
        format_func=_PLACES.__getitem__,
        help=words.HELP["places"],
        width="stretch",
        **state.bound(
            "places",
            chosen if chosen in _PLACES else None,
            lambda picked: _to_places(picked) if picked else {},
        ),
    )
    st.selectbox(
        "Data",
        list(labels),
        format_func=labels.__getitem__,
        help=words.HELP["data"],
        **state.bound("data", chosen, lambda picked: {"data": picked, "places": None}),
    )
    return sorted(
        (each for each in everything if each.family == chosen), key=lambda each: -(each.year or 0)
    )


def _is_metro(name: str | None) -> bool:
    return name is not None and areas.metro_named(name) is not None


def _to_places(places: str) -> dict[str, object]:
    """Each city that is named becomes its metro area, or the reverse."""
    named = {name: state.text(name) for name in ("city", "city2", "find")}
    return {"places": places, "data": None} | {
        name: city
        and (city if _is_metro(city) == (places == catalogue.METROS) else counterpart(city))
        for name, city in named.items()
    }


def showing(city: str, side: str = "") -> dict[str, object]:
    """The choices that open a place, with the switch set to its kind if the starter atlas is chosen."""
    starter = state.text("data") in _PLACES or (
        not state.text("data") and (state.text("places") or visitor.sources()[0].family in _PLACES)
    )
    if side or not starter:
        return {f"city{side}": city}
    return {
        "city": city,
        "data": None,
        "places": catalogue.METROS if _is_metro(city) else catalogue.CITIES,
    }


def year(family: Sequence[Source], side: str = "", shown: bool = True) -> Source:
    by_year = {each.year: each for each in family}
    if len(family) == 1 or not shown:
        return by_year[state.one(f"year{side}", list(by_year), family[0].year)]
    return by_year[switch("Year", f"year{side}", list(by_year), help=words.HELP["year"])]


def span(
    available: Iterable[int], usual: Sequence[int] = (), pairs_only: bool = False
) -> tuple[int, ...]:
    """Two or more of these years, earliest first. By default the `usual`, else all, or the latest two."""
    years = sorted(available)
    spans: list[tuple[int, ...]] = sorted(
        itertools.combinations(years, 2), key=lambda pair: (-pair[1], -pair[0])
    )
    if len(years) > 2 and not pairs_only:
        spans.insert(0, tuple(years))
    named = {"-".join(map(str, each)): each for each in spans}
    default = next((name for name, each in named.items() if each == tuple(usual)), None)
    return named[
        select(
            "Years compared", "span", list(named), default, lambda name: name.replace("-", " to ")
        )
    ]


def city(
    family: Sequence[Source], side: str = "", default: str | None = None, with_year: bool = True
) -> tuple[str, Source, Source]:
    """A city from any source, the source to show it from, and the source that was picked."""
    everything, picked = visitor.sources(), year(family, side, shown=False)
    names = sorted({name for each in everything for name in each.names})
    mapped = {
        name
        for each in everything
        if each.has_units and (each.year == picked.year or each.family in catalogue.SAMPLES)
        for name in each.names
    }
    if (wanted := state.text(f"city{side}")) and wanted not in names:
        try:
            default = areas.resolve_place(wanted, names)
        except SegtopoError:
            st.warning(shell.plain(f"There is no city named “{wanted}” on this machine."))
    name = select(
        "Compared with" if side else "Metro area" if picked.family == catalogue.METROS else "City",
        f"city{side}",
        sorted(names, key=lambda name: (name not in mapped, name not in picked.names)),
        default if default in names else catalogue.first_to_show(picked),
        lambda name: f"{name} · map" if name in mapped else name,
        lambda name: showing(name, side),
        help=words.HELP["city"],
    )
    year(family, side, shown=with_year and name in picked.names)
    home = catalogue.home_of(name, picked, everything) or picked
    if home != picked:
        st.caption(shell.plain(f"Shown from: {home.provenance.title}."))
    return name, home, picked


def group(available: Sequence[str]) -> str:
    default = "black" if "black" in available else available[0]
    return select("Group", "group", available, default, words.group_name, help=words.HELP["group"])


def toggle(label: str, name: str, default: bool = False, help: str | None = None) -> bool:
    value = state.one(name, ["on", "off"], "on" if default else "off") == "on"
    st.toggle(
        label, help=help, **state.bound(name, value, lambda on: {name: "on" if on else "off"})
    )
    return value


def groups(available: Sequence[str], side: str = "") -> list[str]:
    name = f"groups{side}"
    chosen = state.many(name, available) or list(default_groups(available))
    st.pills(
        "Groups",
        available,
        selection_mode="multi",
        format_func=lambda group: shell.plain(words.group_name(group)),
        help=words.HELP["groups"],
        **state.bound(name, chosen, lambda picked: {name: picked or chosen}),
    )
    if shortcuts := {
        key: each for key, each in GROUP_SHORTCUTS.items() if set(each) <= set(available)
    }:
        current = next((key for key, each in shortcuts.items() if set(each) == set(chosen)), None)
        st.segmented_control(
            "Shortcuts for groups",
            list(shortcuts),
            label_visibility="collapsed",
            width="stretch",
            **state.bound(
                f"shortcut{side}", current, lambda key: {name: shortcuts.get(key, chosen)}
            ),
        )
    return chosen


def method(
    *data: "Dataset | Atlas",
    groups: Sequence[str] | None = None,
    side: str = "",
    usual: Settings = DEFAULTS,
) -> Settings:
    filtration = select(
        "What is measured (filtration)",
        f"filtration{side}",
        list(FILTRATIONS),
        usual.filtration,
        words.FILTRATIONS.__getitem__,
        help=words.HELP["filtration"],
    )
    majority = DEFAULT_MAJORITY
    if any(recipe.by_distance for recipe in FILTRATIONS[filtration].values()):
        majority = number(
            "Majority share", f"majority{side}", 1, 100, majority, words.HELP["majority"], "%d%%"
        )
    preset = switch(
        "Recipe (preset)",
        f"preset{side}",
        list(FILTRATIONS[filtration]),
        text=words.PRESETS.__getitem__,
        help=words.HELP["preset"],
    )
    chosen = settled(Settings(filtration, preset, groups, majority), *data)
    return chosen if PRESETS[preset].keeps_every_unit else _set_aside(chosen, side)


def _set_aside(settings: Settings, side: str) -> Settings:
    usual = settings.method.set_aside
    with st.expander("Tracts that are set aside"):
        few = number(
            "Near-empty, beside the median",
            f"near_empty{side}",
            0,
            100,
            usual.near_empty,
            words.HELP["near_empty"],
            "%d%%",
        )
        quarters = number(
            "In group quarters, over",
            f"group_quarters{side}",
            0,
            100,
            usual.group_quarters,
            words.HELP["group_quarters"],
            "%d%%",
        )
    return (
        settings
        if (few, quarters) == usual
        else replace(settings, near_empty=few, group_quarters=quarters)
    )


def comparison(method: Settings, side: str = "", shown: bool = True) -> Settings:
    """How cities are compared and clustered. Each picker offers only what suits those before it."""

    def pick(label: str, name: str, options: Mapping[Any, str], default: Any = None) -> Any:
        if not shown:
            return state.one(name + side, list(options), default or next(iter(options)))
        return select(
            label, name + side, list(options), default, options.__getitem__, help=words.HELP[name]
        )

    # `method` comes with the measure that suits its data, which is traits wherever there are any.
    measures = {
        name: text
        for name, text in words.MEASURES.items()
        if name != "traits" or method.measure == name
    }
    measure, more = pick("Compare cities by", "measure", measures), {}
    if measure == "landscapes":
        more["orders"] = pick(
            "Landscapes",
            "orders",
            {each: str(each) for each in range(1, 11)},
            DEFAULT_ORDERS,
        )
    if measure == "wasserstein":
        more["p"] = pick("Exponent (p)", "p", _EXPONENTS)
    if (
        measure in ("images", "landscapes")
        and (scale := pick("Scale", "scale", words.SCALES)) != "preset"
    ):
        more["scale"] = scale
    usable = {each: words.ALGORITHMS[each] for each in algorithms_for(measure, more.get("p", 1))}
    return replace(
        method, measure=measure, algorithm=pick("Cluster around", "algorithm", usable), **more
    )


def one_group_everywhere(family: Sequence[Source]) -> tuple[Source, str, Settings, list[str]]:
    """The year, the group, the method and the cities of a national table."""
    source = year(family)
    data = source.load()
    return source, group(data.groups), method(data), cities(data)


def exponent() -> int:
    return select("Exponent (p)", "p", list(_EXPONENTS), help=words.HELP["p"])


def clustering(source: Source, side: str = "", usual: Settings = DEFAULTS) -> tuple[Settings, int]:
    """Every choice that makes a clustering but the data and the cities."""
    chosen, clusters = (
        method(source.load(), groups=groups(source.load().groups, side), side=side, usual=usual),
        k(side, len(source.names)),
    )
    with st.expander(f"How {nouns(source.load().places)[1]} are compared"):
        return comparison(chosen, side), clusters


def k(side: str = "", cities: int = DEFAULT_K) -> int:
    usual = min(DEFAULT_K, cities)
    return number("Number of clusters (K)", f"k{side}", 1, LARGEST_K, usual, words.HELP["k"])


def chosen_k() -> int:
    """K as it was last picked, for a page that has no picker for it."""
    return state.one("k", range(1, LARGEST_K + 1), DEFAULT_K)


def chosen_settings(method: Settings, available: Sequence[str]) -> Settings:
    """The method with the rest as last picked, for a page that has no pickers for the rest."""
    return comparison(replace(method, groups=state.many("groups", available) or None), shown=False)


def cities(data: "Dataset | Atlas") -> list[str]:
    names, around = data.names, areas_of(data.places)
    chosen_areas, named = state.many("area", around), state.many("cities", names)
    if around:
        st.multiselect(
            "Region or state",
            around,
            format_func=lambda area: STATES[area].name if area in STATES else area,
            placeholder="Everywhere",
            help=words.HELP["area"],
            **state.bound("area", chosen_areas),
        )
    size = select(
        "Population", "size", list(SIZES), text=words.SIZES.__getitem__, help=words.HELP["size"]
    )
    st.multiselect(
        f"Only these {nouns(data.places)[1]}",
        names,
        placeholder="All",
        help=words.HELP["cities"],
        **state.bound("cities", named),
    )
    return select_cities(data.population, data.places, chosen_areas, size, named)
