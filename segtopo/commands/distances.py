from argparse import Namespace

from segtopo.commands.shared import data_of, print_table, progress_bar, settings_of
from segtopo.compare.distances import city_distances


def run(arguments: Namespace) -> None:
    with progress_bar("Cities") as progress:
        print_table(
            city_distances(data_of(arguments), settings_of(arguments), progress).reset_index(
                allow_duplicates=True
            )
        )
