"""The settings of an analysis. This module imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from segtopo.errors import SegtopoError, resolve_name

FiltrationName = Literal["level-set", "cubical", "graph"]
Preset = Literal["comparable", "paper"]
Scale = Literal["hellinger", "none"]
Level = Literal["tract", "block-group"]
Rule = Literal["share", "intersects"]

LEVELS: tuple[Level, ...] = get_args(Level)
RULES: tuple[Rule, ...] = get_args(Rule)
FILTRATIONS: tuple[FiltrationName, ...] = get_args(FiltrationName)
PRESETS: tuple[Preset, ...] = get_args(Preset)
SCALES: tuple[Scale, ...] = get_args(Scale)

CENSUS_GROUPS = ("white", "black", "asian", "hispanic")
GROUP_SHORTCUTS = {"WBAH": CENSUS_GROUPS, "WB": ("white", "black"), "B": ("black",)}

DEFAULT_K = 4
DEFAULT_MAJORITY = 50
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
    under `paper`.
    """

    filtration: FiltrationName = "cubical"
    preset: Preset = "comparable"
    groups: Sequence[str] | None = None
    majority: int = DEFAULT_MAJORITY
    scale: Scale | None = None

    def __post_init__(self) -> None:
        for name, allowed in (("filtration", FILTRATIONS), ("preset", PRESETS), ("scale", SCALES)):
            value = getattr(self, name)
            if value not in allowed and (name, value) != ("scale", None):
                raise SegtopoError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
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

    def described(self) -> dict[str, object]:
        """The settings that are in force, as columns for a table."""
        described: dict[str, object] = {"filtration": self.filtration, "preset": self.preset}
        if self.filtration == "level-set":
            described["majority"] = self.majority
        if self.groups:
            described["groups"] = ",".join(self.groups)
        return described | {"scale": "hellinger" if self.scaled else "none"}

    def groups_among(self, available: Sequence[str]) -> tuple[str, ...]:
        """The chosen groups, spelt and ordered as in the data."""
        if self.groups is None:
            return default_groups(available)
        chosen = {resolve_name(group, available, "group") for group in self.groups}
        return tuple(group for group in available if group in chosen)


DEFAULTS = Settings()


def default_groups(available: Sequence[str]) -> tuple[str, ...]:
    """The Census groups that the data has or, if it has none of them, all its groups."""
    return tuple(group for group in CENSUS_GROUPS if group in available) or tuple(available)
