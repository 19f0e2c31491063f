from argparse import Namespace

from segtopo.atlas.model import settled
from segtopo.commands.shared import data_of, print_table, progress_bar, settings_of, tell
from segtopo.compare.distances import city_distances
from segtopo.figures import words


def run(arguments: Namespace) -> None:
    settings, data = settings_of(arguments), data_of(arguments)
    with progress_bar("Cities") as progress:
        table = city_distances(data, settings, progress)
    if settled(settings, data).measure != settings.measure:
        tell([words.NO_TRAITS])
    print_table(table.reset_index(allow_duplicates=True), data)
