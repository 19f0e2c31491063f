from argparse import Namespace

from segtopo.commands.shared import dataset_of, print_table, progress_bar, settings_of
from segtopo.compare.placement import place_among
from segtopo.data import library
from segtopo.settings import DEFAULT_YEAR


def run(arguments: Namespace) -> None:
    dataset, reference = (
        dataset_of(arguments),
        library.national(arguments.year or DEFAULT_YEAR).load(),
    )
    with progress_bar("Cities") as progress:
        table = place_among(
            dataset, reference, settings_of(arguments), arguments.k, arguments.city, progress
        )
    print_table(table)
