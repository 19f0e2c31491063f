from argparse import Namespace

from segtopo.commands.shared import dataset_of, national_of, print_table, progress_bar, settings_of
from segtopo.compare.placement import place_among


def run(arguments: Namespace) -> None:
    dataset, reference = (
        dataset_of(arguments),
        national_of(arguments, arguments.year),
    )
    with progress_bar("Cities") as progress:
        table = place_among(
            dataset, reference, settings_of(arguments), arguments.k, arguments.city, progress
        )
    print_table(table, dataset, reference)
