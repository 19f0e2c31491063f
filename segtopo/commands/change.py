from argparse import Namespace

from segtopo.base.errors import SegtopoError
from segtopo.commands.shared import national_of, print_table, progress_bar, settings_of, tell
from segtopo.compare.change import change
from segtopo.data.years import YEARS
from segtopo.sources.samples import read_data


def run(arguments: Namespace) -> None:
    if len(arguments.files) not in (0, 2):
        raise SegtopoError("name two files, the earlier one first, or none")
    if arguments.files and arguments.places:
        raise SegtopoError("--places chooses a starter atlas, so it cannot go with files")
    before, after = (
        map(read_data, arguments.files)
        if arguments.files
        else (national_of(arguments, year) for year in YEARS[1::-1])
    )
    tell([f"From “{before.provenance.title}” to “{after.provenance.title}”."])
    with progress_bar("Cities") as progress:
        print_table(change(before, after, settings_of(arguments), progress), before, after)
