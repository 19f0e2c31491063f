from argparse import Namespace

from segtopo.commands.shared import dataset_of, print_table, progress_bar, settings_of
from segtopo.compare.placement import place_among
from segtopo.data.years import DEFAULT_YEAR
from segtopo.sources import catalogue


def run(arguments: Namespace) -> None:
    dataset, reference = (
        dataset_of(arguments),
        catalogue.national(arguments.year or DEFAULT_YEAR).load(),
    )
    with progress_bar("Cities") as progress:
        table = place_among(
            dataset, reference, settings_of(arguments), arguments.k, arguments.city, progress
        )
    print_table(table, dataset, reference)
