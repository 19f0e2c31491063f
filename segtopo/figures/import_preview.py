"""An import as it was understood, to be checked before it is made."""

import pandas as pd

from segtopo.data.dataset import Dataset
from segtopo.data.importing.assemble import Reading
from segtopo.figures import words
from segtopo.figures.city_plan import Plan
from segtopo.figures.scene import Scene, map_part
from segtopo.figures.set_aside import greyed

_MOST_UNITS_DRAWN = 20_000


def columns_table(reading: Reading) -> pd.DataFrame:
    columns, frame = reading.columns, reading.dataset.frame
    total = frame["total"].sum()
    roles = {
        "Id": columns.id,
        "City": columns.city,
        "Unit name": columns.name,
        "Group quarters": columns.group_quarters,
    }
    rows = [(role, column, "", "") for role, column in roles.items() if column]
    rows.append(("Total", columns.total or "the sum of the groups", f"{total:,}", ""))
    # The dataset spells the Census groups in lower case.
    sources = {name.lower(): " + ".join(own) for name, own in columns.group_columns().items()}
    for group in reading.dataset.groups:
        people = frame[group].sum()
        column = sources.get(group.lower(), "the rest of the total")
        rows.append(
            (
                f"Group: {words.group_name(group)}",
                column,
                f"{people:,}",
                f"{people / max(total, 1):.1%}",
            )
        )
    return pd.DataFrame(rows, columns=["Role", "Column", "Sum", "Share"])


def small_map(dataset: Dataset) -> Scene | None:
    """Its largest city, by each unit's largest group."""
    city = max(dataset.values(), key=len)
    if len(city) > _MOST_UNITS_DRAWN:
        return None

    def draw() -> Scene:
        plan = Plan(city)
        return Scene.of({"map": map_part(plan, [plan.largest_colouring(greyed(city))])})

    return dataset.derived.get("preview", draw)
