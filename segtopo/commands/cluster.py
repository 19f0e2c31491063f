from argparse import Namespace

from segtopo.commands.shared import data_of, print_table, progress_bar, settings_of
from segtopo.compare.clustering import cluster


def run(arguments: Namespace) -> None:
    settings, data = settings_of(arguments), data_of(arguments)
    with progress_bar("Cities") as progress:
        clustering = cluster(data, settings, arguments.k, arguments.city, progress)
    table = clustering.table()
    if arguments.firmness:
        with progress_bar("Refits") as progress:
            table = table.join(clustering.stability(progress=progress).firmness, on="city")
    print_table(table)
