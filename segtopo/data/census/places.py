"""From what a user types to a Census place."""

import csv
import difflib
import re
import unicodedata
from functools import cache

import pandas as pd

from segtopo.base.errors import SegtopoError
from segtopo.base.paths import BUNDLED
from segtopo.data.place import Place
from segtopo.data.states import STATES, State

_SHORT = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_GOVERNMENT = re.compile(
    r"( (metro|metropolitan|consolidated|unified) government| city)? \(balance\)$"
)


def _city(name: str, codes: list[str]) -> Place:
    state = next(state for state in STATES.values() if codes[0].startswith(state.fips))
    return Place(name, "city", tuple(codes), (state,))


@cache
def atlas_places() -> dict[str, Place]:
    """The 112 cities of the starter atlas."""
    with (BUNDLED / "city-places.csv").open(encoding="utf-8", newline="") as file:
        return {
            row["city"]: _city(row["city"], row["places"].split()) for row in csv.DictReader(file)
        }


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
    known = [place for place in atlas_places().values() if _plain(place.name[:-4]) == plain]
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
    names = {_plain(name[:-4]): name for name in atlas_places()}
    near = [names[each] for each in difflib.get_close_matches(plain, names)]
    raise _candidates(query, "needs its state, as in “Springfield, IL”", near)


def resolve(query: str, places: pd.DataFrame) -> Place:
    """The place that `query` means, among a state's `code`, `name` and `kind` rows."""
    wanted, state = split(query)
    own = [place for place in atlas_places().values() if state in place.states]
    for place in own:
        if wanted == _plain(place.name[:-4]):
            return place
    names = places["name"].str.replace(_GOVERNMENT, "", regex=True)
    full = (names + " " + places["kind"]).str.strip()
    # "Athens-Clarke County" is known as Athens, and "Urban Honolulu" as Honolulu.
    short = names.str.replace(r"^Urban |[-/].*| \(.*", "", regex=True)
    labels = names.mask(names.duplicated(keep=False), full)
    labels = labels.mask(labels.duplicated(keep=False), names + " " + places["code"])
    for spelling in (places["code"], names, places["name"], labels, full, short):
        matches = spelling.map(_plain) == wanted
        if matches.sum() == 1:
            code, label = places["code"][matches].item(), labels[matches].item()
            listed = (place for place in own if code in place.codes)
            return next(listed, _city(f"{label}, {state.code}", [code]))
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
