from argparse import Namespace

from segtopo.commands.shared import data_of, print_table, progress_bar, settings_of, tell
from segtopo.compare.clustering import Clustering, cluster
from segtopo.figures import words


def run(arguments: Namespace) -> None:
    clustering = clustering_of(arguments)
    table = clustering.table()
    if arguments.firmness:
        with progress_bar("Refits") as progress:
            stability = clustering.stability(progress=progress)
        table = table.join(stability.firmness, on="city").join(stability.firm, on="city")
    print_table(table, clustering.atlas)


def clustering_of(arguments: Namespace) -> Clustering:
    settings, data = settings_of(arguments), data_of(arguments)
    with progress_bar("Cities") as progress:
        clustering = cluster(data, settings, arguments.k, arguments.city, progress)
    if clustering.settings.measure != settings.measure:
        tell([words.NO_TRAITS])
    tell(
        [
            f"{clustering.nouns[1].capitalize()}: {clustering.selection}. "
            f"Settings: {words.settings_name(clustering.settings, clustering.groups)}."
        ]
    )
    return clustering
