from argparse import Namespace

from segtopo.base.output import replacing
from segtopo.commands.shared import data_of, progress_bar, protect, settings_of, tell
from segtopo.commands.stdout import emit
from segtopo.compare.clustering import cluster
from segtopo.figures.report import report


def run(arguments: Namespace) -> None:
    if arguments.out:
        protect(arguments.out, [arguments.data])
    with progress_bar("Cities") as progress:
        clustering = cluster(
            data_of(arguments), settings_of(arguments), arguments.k, arguments.city, progress
        )
        page = report(clustering)
    if not arguments.out:
        emit(page)
        return
    with replacing(arguments.out) as scratch:
        scratch.write_bytes(page.encode())
    tell([f"Wrote {arguments.out}"])
