from argparse import Namespace

from segtopo.atlas.model import Atlas
from segtopo.base.errors import NeedsUnitsError
from segtopo.commands.shared import (
    print_places,
    progress_bar,
    protect_shapes,
    series_of,
    settings_of,
    tell,
)
from segtopo.compare.histories import by_area, described, history_table
from segtopo.data.years import YEARS
from segtopo.places.history_words import about_zones


def run(arguments: Namespace) -> None:
    protect_shapes(arguments.out, arguments.files)
    settings, series = settings_of(arguments), series_of(arguments, sorted(YEARS))
    if arguments.out and any(isinstance(data, Atlas) for data in series):
        raise NeedsUnitsError(
            "--out needs the tracts of every year, since an atlas keeps no shapes"
        )
    with progress_bar("Cities") as progress:
        table = history_table(
            series, settings, arguments.city, arguments.level, progress, shapes=bool(arguments.out)
        )
    counted = series[0].provenance.counted
    together = by_area(table[table["area"] == 0])
    tell({f"{rows[0]['city']}: {about_zones(rows, counted)}": None for rows in together})
    print_places(described(table[table["area"] > 0], counted), arguments.out, "history", *series)
