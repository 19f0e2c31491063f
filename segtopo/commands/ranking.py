from argparse import Namespace

import pandas as pd

from segtopo.commands.shared import data_of, print_table, progress_bar, settings_of
from segtopo.compare.ranking import ranking
from segtopo.data.areas import resolve_place


def run(arguments: Namespace) -> None:
    settings, data = settings_of(arguments), data_of(arguments)
    cities = [resolve_place(city, data.names) for city in arguments.city or ()]
    with progress_bar("Cities") as progress:
        by_group = {
            group: ranking(data, group, settings, progress)
            for group in settings.groups_among(data.groups)
        }
    table = pd.concat(by_group, names=["group"]).swaplevel().reset_index()
    print_table(table[table["city"].isin(cities)] if cities else table, data)
