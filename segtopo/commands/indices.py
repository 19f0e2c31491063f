from argparse import Namespace

import pandas as pd

from segtopo.commands.shared import dataset_of, print_table
from segtopo.indices.table import city_indices


def run(arguments: Namespace) -> None:
    cities = dataset_of(arguments).cities(arguments.city)
    print_table(pd.concat([city_indices(city, arguments.groups) for city in cities]))
