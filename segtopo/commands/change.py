from argparse import Namespace

from segtopo.base.errors import SegtopoError
from segtopo.commands.shared import print_table, progress_bar, settings_of, tell
from segtopo.compare.change import change
from segtopo.data.years import STARTER_YEARS
from segtopo.sources import catalogue
from segtopo.sources.samples import read_data


def run(arguments: Namespace) -> None:
    if len(arguments.files) not in (0, 2):
        raise SegtopoError("name two files, the earlier one first, or none")
    before, after = (
        map(read_data, arguments.files)
        if arguments.files
        else (catalogue.national(year).load() for year in STARTER_YEARS[1::-1])
    )
    tell([f"From “{before.provenance.title}” to “{after.provenance.title}”."])
    with progress_bar("Cities") as progress:
        print_table(change(before, after, settings_of(arguments), progress), before, after)
