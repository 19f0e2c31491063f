from argparse import Namespace
from contextlib import ExitStack

from segtopo.base.progress import Progress
from segtopo.commands.shared import progress_bar, protect, report
from segtopo.data import store
from segtopo.data.census.fetch import fetch


def run(arguments: Namespace) -> None:
    protect(arguments.out, [])
    what = arguments.year, arguments.level, arguments.rule
    with progress_bar("States") as progress, ExitStack() as current:

        def file_progress(name: str) -> Progress:
            current.close()
            return current.enter_context(progress_bar(name, unit="B", unit_scale=True))

        dataset = fetch(
            arguments.city, *what, arguments.mirror, not arguments.out, progress, file_progress
        )
    if arguments.out:
        dataset.save(arguments.out)
    report(dataset, arguments.out or store.census_path(*what))
