from argparse import Namespace

from segtopo.base.progress import tracked
from segtopo.commands.shared import (
    dataset_of,
    print_places,
    progress_bar,
    protect_shapes,
    settings_of,
)
from segtopo.places.features import Features
from segtopo.places.lines import Lines, lines_frame
from segtopo.topology.diagram import diagrams


def run(arguments: Namespace) -> None:
    protect_shapes(arguments.out, [arguments.data])
    settings, dataset = settings_of(arguments), dataset_of(arguments)
    with progress_bar("Cities") as progress:
        found = (
            Lines(Features(diagram), arguments.step, not arguments.borders_only)
            for city in tracked(dataset.cities(arguments.city), progress)
            for diagram in diagrams(city, settings).values()
        )
        table = lines_frame(found)
    print_places(table, arguments.out, "lines", dataset)
