from argparse import Namespace

import pandas as pd

from segtopo.base.progress import tracked
from segtopo.commands.shared import dataset_of, print_table, progress_bar, settings_of
from segtopo.topology.chance import noise_test
from segtopo.topology.diagram import diagrams


def run(arguments: Namespace) -> None:
    settings, tables = settings_of(arguments), []
    dataset = dataset_of(arguments)
    cities = dataset.cities(arguments.city)
    with progress_bar("Cities") as progress:
        for city in tracked(cities, progress):
            for diagram in diagrams(city, settings).values():
                table = diagram.table(units=arguments.units)
                if arguments.noise:
                    table = table.join(noise_test(diagram, seed=arguments.seed))
                tables.append(table)
    print_table(pd.concat(tables), dataset)
