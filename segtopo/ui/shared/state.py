"""The visitor's choices. They live in the URL, and follow the visitor from page to page.

Streamlit's own binding would put a widget's label in the URL, so rewording a label would break
saved links. Here the URL holds the same short names as the command line.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

Option = TypeVar("Option")
Choices = dict[str, list[str]]

_CHOICES, _CHANGED = "choices", "choices changed"

# The linked view writes these to the URL by itself, so that moving it sends no message.
BROWSER_OWNED = ("at", "fold", "zoom", "colour", "lines", "reach")

_OF_A_DIAGRAM = ("feature", "line", "enclave", "at", "fold", "pair", "history")
# What stops making sense, and so is dropped, when a choice changes.
_DEPENDENTS = {
    "city2": ("pair",),
    "step": ("line",),
    "span": ("history", "level", "zoom"),
    "level": ("history",),
    "data": ("city", "city2", "zoom", *_OF_A_DIAGRAM),
    "places": ("city", "city2", "cities", "zoom", *_OF_A_DIAGRAM),
    "city": ("zoom", "level", *_OF_A_DIAGRAM),
    "year": ("zoom", *_OF_A_DIAGRAM),
    "group": ("level", *_OF_A_DIAGRAM),
    **dict.fromkeys(
        ("filtration", "preset", "majority", "near_empty", "group_quarters"), _OF_A_DIAGRAM
    ),
}


def choices() -> Choices:
    found: Choices = st.session_state.setdefault(_CHOICES, {})
    return found


def synchronise() -> None:
    """After a click the URL follows the choices. After a link or a reload they follow the URL."""
    in_url = {name: st.query_params.get_all(name) for name in st.query_params}
    if not st.session_state.pop(_CHANGED, False):
        st.session_state[_CHOICES] = in_url
    elif in_url != choices():
        st.query_params.from_dict(choices())


def changed(changes: Mapping[str, object]) -> Choices:
    """The present choices with these made instead. None, or an empty list, removes one."""
    present = choices()
    made = {
        name: [
            str(each)
            for each in (value if isinstance(value, list | tuple) else [value])
            if each is not None
        ]
        for name, value in changes.items()
    }
    stale = {
        each
        for name in made
        if made[name] != present.get(name, [])
        for each in _DEPENDENTS.get(name, ())
    }
    merged = {name: values for name, values in present.items() if name not in stale} | made
    return {name: values for name, values in merged.items() if values}


def choose(changes: Mapping[str, object], pin: Mapping[str, str] | None = None) -> None:
    """Make choices from a callback. `pin` writes down defaults that they rest on."""
    choices().update({name: [value] for name, value in (pin or {}).items()})
    if not st.session_state.get(_CHANGED):
        choices().update({name: st.query_params.get_all(name) for name in BROWSER_OWNED})
    st.session_state[_CHOICES] = changed(changes)
    st.session_state[_CHANGED] = True


def text(name: str) -> str | None:
    return next(iter(choices().get(name, [])), None)


def many(name: str, options: Sequence[Option]) -> list[Option]:
    """The options that are chosen. Anything else in the URL is passed over."""
    by_text = {str(option): option for option in options}
    return [by_text[each] for each in dict.fromkeys(choices().get(name, [])) if each in by_text]


def one(name: str, options: Sequence[Option], default: Option) -> Option:
    return next(iter(many(name, options)), default)


def bound(
    name: str, value: object, changes: Callable[[Any], Mapping[str, object]] | None = None
) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and make `changes` when the visitor moves it."""
    # Set even if equal: a widget that is new on this page would otherwise show its first option.
    st.session_state[name] = value

    def on_change() -> None:
        picked = st.session_state[name]
        choose(changes(picked) if changes else {name: picked})

    return {"key": name, "on_change": on_change}
