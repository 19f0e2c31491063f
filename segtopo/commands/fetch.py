from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from segtopo.base.errors import SegtopoError
from segtopo.base.progress import Progress
from segtopo.commands.shared import progress_bar, protect, report, tell
from segtopo.data import areas, store
from segtopo.data.census.fetch import IncompleteFetchError, fetch
from segtopo.data.dataset import Dataset
from segtopo.data.units import DEFAULT_RULE


def run(arguments: Namespace) -> None:
    protect(arguments.out, [])
    if arguments.places and (arguments.city or arguments.metro or arguments.county):
        raise SegtopoError("--places fetches a whole starter set, so it cannot go with names")
    try:
        dataset = _fetched(arguments)
    except IncompleteFetchError as error:
        if arguments.out and Path(arguments.out).exists():
            tell([f"{arguments.out} is left as it was, and not replaced by a part."])
        elif error.dataset is not None:
            _deliver(error.dataset, arguments)
        raise
    _deliver(dataset, arguments)


def _fetched(arguments: Namespace) -> Dataset:
    with progress_bar("States") as progress, ExitStack() as current:

        def file_progress(name: str) -> Progress:
            current.close()
            return current.enter_context(progress_bar(name, unit="B", unit_scale=True))

        return fetch(
            arguments.city,
            arguments.year,
            arguments.level,
            arguments.rule or DEFAULT_RULE,
            arguments.mirror,
            not arguments.out,
            progress,
            file_progress,
            metros=areas.starter_metros() if arguments.places == "metros" else arguments.metro,
            counties=arguments.county,
            tell=lambda note: tell([note]),
        )


def _deliver(dataset: Dataset, arguments: Namespace) -> None:
    if arguments.out:
        dataset.save(arguments.out)
    what = arguments.year, arguments.level, arguments.rule or DEFAULT_RULE
    kept = sorted({str(store.census_path(*what, place.kind)) for place in dataset.places})
    report(dataset, arguments.out or " and ".join(kept))
