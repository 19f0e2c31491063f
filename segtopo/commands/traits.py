from argparse import Namespace

from segtopo.commands.shared import data_of, print_table, progress_bar, settings_of
from segtopo.compare.traits import traits


def run(arguments: Namespace) -> None:
    settings, data = settings_of(arguments), data_of(arguments)
    with progress_bar("Cities") as progress:
        table = traits(data, settings, arguments.city, progress)
    print_table(table, data)
