"""From what a user types to a Census place, a county or a metro area."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

import pandas as pd

from segtopo.base.errors import SegtopoError
from segtopo.data import areas
from segtopo.data.place import Place
from segtopo.data.states import STATES, State

_SHORT = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_KIND_OF_COUNTY = re.compile(
    r" (County|Parish|Municipio|Municipality|Census Area|(City and )?Borough|city)$"
)
_GOVERNMENT = re.compile(
    r"( (metro|metropolitan|consolidated|unified) government| city)? \(balance\)$"
)


@lru_cache(maxsize=50_000)
def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return " ".join(
        _SHORT.get(word, word)
        for word in re.findall(r"\w+", letters.replace(".", "").replace("'", ""))
    )


def _candidates(query: str, problem: str, names: list[str]) -> SegtopoError:
    return SegtopoError(f"“{query}” {problem}" + (f"; try {'; '.join(names)}" if names else ""))


def split(query: str) -> tuple[str, State]:
    """The plain name and the state in a query. One of the 112 cities needs no state."""
    plain = _plain(query)
    known = [place for place in areas.starter_cities().values() if _plain(place.name[:-4]) == plain]
    if len(known) == 1:
        return plain, known[0].states[0]
    endings = {
        _plain(ending): state for state in STATES.values() for ending in (state.code, state.name)
    }
    for ending in sorted(endings, key=len, reverse=True):
        if plain.endswith(f" {ending}"):
            return plain.removesuffix(f" {ending}"), endings[ending]
    for state in STATES.values():
        if re.fullmatch(state.fips + r"\d{5}", plain):
            return plain, state
    names = {_plain(name[:-4]): name for name in areas.starter_cities()}
    near = [names[each] for each in difflib.get_close_matches(plain, names)]
    raise _candidates(query, "needs its state, as in “Springfield, IL”", near)


def resolve(query: str, places: pd.DataFrame) -> Place:
    """The place that `query` means, among a state's `code`, `name` and `kind` rows."""
    wanted, state = split(query)
    own = [place for place in areas.starter_cities().values() if state in place.states]
    for place in own:
        if wanted == _plain(place.name[:-4]):
            return place
    names = places["name"].str.replace(_GOVERNMENT, "", regex=True)
    # "San Buenaventura (Ventura)" is known by the name in brackets, and answers to both.
    formal = names.str.replace(r" \(.*", "", regex=True)
    names = names.str.replace(r".*\((.*)\)$", r"\1", regex=True)
    full = (names + " " + places["kind"]).str.strip()
    # "Athens-Clarke County" is known as Athens, and "Urban Honolulu" as Honolulu.
    short = names.str.replace(r"^Urban |[-/].*", "", regex=True)
    labels = names.mask(names.duplicated(keep=False), full)
    labels = labels.mask(labels.duplicated(keep=False), names + " " + places["code"])
    for spelling in (places["code"], names, places["name"], labels, full, formal, short):
        matches = spelling.map(_plain) == wanted
        if matches.sum() == 1:
            code, label = places["code"][matches].item(), labels[matches].item()
            listed = (place for place in own if code in place.codes)
            return next(listed, Place(f"{label}, {state.code}", "city", (code,), (state,)))
        if matches.any():
            raise _candidates(
                query, "names several places", [f"{each}, {state.code}" for each in labels[matches]]
            )
    by_plain = dict(zip(short.map(_plain), labels, strict=True))
    near = difflib.get_close_matches(wanted, by_plain, n=5)
    raise _candidates(
        query,
        f"is not a Census place in {state.name}",
        [f"{by_plain[each]}, {state.code}" for each in near],
    )


def resolve_county(query: str) -> Place:
    def spellings(place: Place) -> list[list[str]]:
        name, state = place.name.rpartition(", ")[0], place.states[0]
        bare = _KIND_OF_COUNTY.sub("", name)
        return [
            [*place.codes, f"{name} {state.code}", f"{name} {state.name}"],
            [f"{bare} {state.code}", f"{bare} {state.name}"],
            [name, bare],
        ]

    return _one_of(
        query, "county", {place: spellings(place) for place in areas.counties().values()}
    )


def resolve_metro(query: str) -> Place:
    def spellings(metro: areas.Metro) -> list[list[str]]:
        place, first = metro.place, metro.first_city
        endings = ["", *(name for state in place.states for name in (state.code, state.name))]
        cities = metro.title.rpartition(", ")[0]
        return [
            [*place.codes, place.name, metro.title],
            [
                f"{name} {ending}"
                for name in (first, f"{first} metro", cities)
                for ending in endings
            ],
            [f"{name} {ending}" for name in re.split("[-/]+", cities) for ending in endings],
        ]

    return _one_of(
        query, "metro area", {metro.place: spellings(metro) for metro in areas.metros().values()}
    )


def _one_of(query: str, kind: str, spellings: Mapping[Place, Sequence[Sequence[str]]]) -> Place:
    """Each place has three sets of spellings, and a match in an earlier set wins."""
    wanted = _plain(query)
    for rank in range(3):
        matches = [place for place, own in spellings.items() if wanted in map(_plain, own[rank])]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise _candidates(query, "names several places", [place.name for place in matches[:12]])
    by_plain = {_plain(place.name): place.name for place in spellings}
    near = difflib.get_close_matches(wanted, by_plain, cutoff=0.5)
    raise _candidates(query, f"is not a {kind}", [by_plain[each] for each in near])
