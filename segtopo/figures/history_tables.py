"""Histories as tables for a reader, with a row for each area."""

from collections.abc import Sequence

import pandas as pd

from segtopo.compare.histories import by_area
from segtopo.data.series import year_name
from segtopo.figures import words
from segtopo.places.history_words import Row

NOISE_KEY = "“?” marks a change that small counts alone could give."


def event(row: Row) -> str:
    return str(row["event"]) + ("?" if row["could_be_noise"] else "")


def events(rows: Sequence[Row]) -> str:
    return ", then ".join(event(row) for row in rows if row["event"])


def areas_table(table: pd.DataFrame, counted: str) -> pd.DataFrame:
    """From a table of histories of one group."""

    def summary(rows: Sequence[Row]) -> dict[str, object]:
        first, name = rows[0], words.group_name(rows[0]["group"])
        return {
            "city": first["city"],
            "area": first["area"],
            "Where": first["name"],
            "What happened": events(rows),
            **{f"{counted.capitalize()}, {year_name(row['year'])}": row["people"] for row in rows},
            **{
                f"{name} on first ground, {year_name(row['year'])}": row["footprint_members"]
                for row in rows
            },
            "level": first["level"],
            "most": max(row["people"] for row in rows),
        }

    return pd.DataFrame(map(summary, by_area(table)))
