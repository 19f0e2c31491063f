from argparse import Namespace

import pandas as pd

from segtopo.base.progress import tracked
from segtopo.commands.shared import dataset_of, print_table, progress_bar, settings_of
from segtopo.topology.chance import shuffle_test
from segtopo.topology.diagram import diagrams


def run(arguments: Namespace) -> None:
    settings, rows = settings_of(arguments), []
    dataset = dataset_of(arguments)
    cities = dataset.cities(arguments.city)
    with progress_bar("Cities") as progress:
        for city in tracked(cities, progress):
            for group, diagram in diagrams(city, settings).items():
                test = shuffle_test(diagram, arguments.shuffles, arguments.seed)
                rows.append({"city": city.name, "group": group, **test.summary()})
    print_table(pd.DataFrame(rows), dataset)
