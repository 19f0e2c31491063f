"""The settings of an analysis. This module imports nothing heavy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from segtopo.errors import SegtopoError, resolve_name

FiltrationName = Literal["level-set", "cubical", "graph"]
Preset = Literal["comparable", "paper"]
Scale = Literal["hellinger", "none"]
Measure = Literal["images", "landscapes", "wasserstein", "bottleneck", "indices", "shares"]
Algorithm = Literal["k-medoids", "k-means", "divide-and-combine", "frechet"]
Level = Literal["tract", "block-group"]
Rule = Literal["share", "intersects"]

MEASURES: tuple[Measure, ...] = get_args(Measure)
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
# These two ignore shape, to show what it adds.
BASELINES: tuple[Measure, ...] = ("indices", "shares")
LEVELS: tuple[Level, ...] = get_args(Level)
RULES: tuple[Rule, ...] = get_args(Rule)
FILTRATIONS: tuple[FiltrationName, ...] = get_args(FiltrationName)
PRESETS: tuple[Preset, ...] = get_args(Preset)
SCALES: tuple[Scale, ...] = get_args(Scale)

CENSUS_GROUPS = ("white", "black", "asian", "hispanic")
GROUP_SHORTCUTS = {"WBAH": CENSUS_GROUPS, "WB": ("white", "black"), "B": ("black",)}

DEFAULT_K = 4
DEFAULT_MAJORITY = 50
DEFAULT_ORDERS = 3
MAX_ORDER = 20
MAX_P = 8
MAX_DRAWS = 100_000
DEFAULT_YEAR = 2020
ATLAS_YEARS = (2020, 2010)

# A unit of this many people or fewer has no meaningful share.
NEARLY_EMPTY = 10

# Raise this with any change that moves a bar: it retires cached diagrams.
METHOD_VERSION = 1


class Method(NamedTuple):
    """The settings that decide a group's bars, and no others."""

    filtration: FiltrationName
    preset: Preset
    majority: int

    def settings(self, groups: Sequence[str] | None = None) -> "Settings":
        return Settings(self.filtration, self.preset, groups, self.majority)

    @property
    def dims(self) -> tuple[int, ...]:
        return (0,) if self.filtration == "graph" else (0, 1)

    @property
    def cap(self) -> float:
        """Where bars end: pixels or kilometres (level-set), percent (cubical), a share (graph)."""
        if self.filtration == "level-set":
            return 20.0 if self.preset == "paper" else 5.0
        return 100.0 if self.filtration == "cubical" else 1.0


@dataclass(frozen=True)
class Settings:
    """How cities are turned into bars and compared.

    `groups=None` means the data's default groups. `majority` is the percent share from which a
    level-set front starts. `scale=None` follows the preset: Hellinger under `comparable`, none
    under `paper`. `orders` is how many landscapes are used, and `p` is the Wasserstein exponent.
    `measure` and `p` default to images and 1 or, for the `frechet` algorithm, to Wasserstein and 2.
    """

    filtration: FiltrationName = "cubical"
    preset: Preset = "comparable"
    groups: Sequence[str] | None = None
    majority: int = DEFAULT_MAJORITY
    scale: Scale | None = None
    measure: Measure | None = None
    algorithm: Algorithm = "k-medoids"
    orders: int = DEFAULT_ORDERS
    p: float | None = None

    def __post_init__(self) -> None:
        on_diagrams = self.algorithm == "frechet"
        if self.measure is None:
            object.__setattr__(self, "measure", "wasserstein" if on_diagrams else "images")
        object.__setattr__(self, "p", float(1 + on_diagrams if self.p is None else self.p))
        choices = {
            "filtration": FILTRATIONS,
            "preset": PRESETS,
            "scale": SCALES,
            "measure": MEASURES,
            "algorithm": ALGORITHMS,
        }
        for name, allowed in choices.items():
            value = getattr(self, name)
            if value not in allowed and (name, value) != ("scale", None):
                raise SegtopoError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        if self.orders not in range(1, MAX_ORDER + 1) or not 1 <= (self.p or 0) <= MAX_P:
            raise SegtopoError(f"orders must be from 1 to {MAX_ORDER}, and p from 1 to {MAX_P}")
        if self.algorithm not in (usable := algorithms_for(self.measure, self.exponent)):
            raise SegtopoError(
                f"{self.algorithm} cannot be used with {self.measure}"
                f"{f' at p = {self.p:g}' if self.measure == 'wasserstein' else ''}; use {' or '.join(usable)}"
            )
        if self.majority not in range(1, 101):
            raise SegtopoError(f"majority must be a whole percent, 1 to 100, not {self.majority}")
        if self.groups is not None:
            groups = (self.groups,) if isinstance(self.groups, str) else tuple(self.groups)
            if not groups:
                raise SegtopoError("choose at least one group")
            object.__setattr__(self, "groups", groups)

    @property
    def method(self) -> Method:
        majority = int(self.majority) if self.filtration == "level-set" else DEFAULT_MAJORITY
        return Method(self.filtration, self.preset, majority)

    @property
    def scaled(self) -> bool:
        return self.scale == "hellinger" if self.scale else self.preset == "comparable"

    @property
    def exponent(self) -> float:
        """Of the distance between diagrams: the bottleneck distance is the limit at infinity."""
        return math.inf if self.measure == "bottleneck" else self.p or 1.0

    def described(self) -> dict[str, object]:
        """The settings that are in force, as columns for a table."""
        shaped, vectors = self.measure not in BASELINES, self.measure in ("images", "landscapes")
        columns = {
            "filtration": shaped and self.filtration,
            "preset": shaped and self.preset,
            "majority": shaped and self.filtration == "level-set" and self.majority,
            "groups": ",".join(self.groups or ()),
            "measure": self.measure,
            "orders": self.measure == "landscapes" and self.orders,
            "p": self.measure == "wasserstein" and self.p,
            "scale": vectors and ("hellinger" if self.scaled else "none"),
            "algorithm": self.algorithm,
        }
        return {name: value for name, value in columns.items() if value}

    def groups_among(self, available: Sequence[str]) -> tuple[str, ...]:
        """The chosen groups, spelt and ordered as in the data."""
        if self.groups is None:
            return default_groups(available)
        chosen = {resolve_name(group, available, "group") for group in self.groups}
        return tuple(group for group in available if group in chosen)


def algorithms_for(measure: Measure | None, p: float) -> tuple[Algorithm, ...]:
    """Means need vectors, or diagrams under the one distance for which a mean can be found."""
    if measure in ("wasserstein", "bottleneck"):
        return ("k-medoids", "frechet") if p == 2 else ("k-medoids",)
    return ("k-medoids", "k-means", "divide-and-combine")


def check_draws(draws: int) -> int:
    if not 1 <= draws <= MAX_DRAWS:
        raise SegtopoError(f"the number of random draws must be from 1 to {MAX_DRAWS:,}")
    return draws


DEFAULTS = Settings()


def default_groups(available: Sequence[str]) -> tuple[str, ...]:
    """The Census groups that the data has or, if it has none of them, all its groups."""
    return tuple(group for group in CENSUS_GROUPS if group in available) or tuple(available)
