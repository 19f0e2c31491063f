"""Results that many callers share, and that none of them can change for the others."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
import pandas as pd

Value = TypeVar("Value")


def guarded(value: Any) -> Any:
    """Arrays as read-only views, and tables and lists as the caller's own. No data is copied."""
    if isinstance(value, np.ndarray):
        view = value.view()
        view.flags.writeable = False
        return view
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.copy(deep=False)  # pandas copies the data on the first write.
    if isinstance(value, list):
        return [guarded(each) for each in value]
    if isinstance(value, tuple) and value and not isinstance(value[0], str):
        return getattr(value, "_make", tuple)(map(guarded, value))
    return value


class Shared:
    """An object whose every attribute is handed out `guarded`."""

    if not TYPE_CHECKING:  # Or mypy would accept any name.

        def __getattribute__(self, name: str) -> Any:
            return guarded(object.__getattribute__(self, name))


class cached_property(Generic[Value]):
    """Like the one in `functools`, which on Python 3.11 makes all instances queue for one lock."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))
