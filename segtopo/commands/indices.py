from argparse import Namespace

import pandas as pd

from segtopo.commands.shared import dataset_of, print_table, progress_bar
from segtopo.indices.table import city_indices, local_indices
from segtopo.progress import tracked


def run(arguments: Namespace) -> None:
    indices = local_indices if arguments.local else city_indices
    with progress_bar("Cities") as progress:
        cities = tracked(dataset_of(arguments).cities(arguments.city), progress)
        print_table(
            pd.concat(
                [
                    indices(city, arguments.groups, arguments.draws, arguments.seed)
                    for city in cities
                ]
            )
        )
