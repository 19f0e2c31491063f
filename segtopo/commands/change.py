from argparse import Namespace

from segtopo.base.errors import SegtopoError
from segtopo.commands.shared import print_table, progress_bar, series_of, settings_of, tell
from segtopo.compare.change import change
from segtopo.data.years import YEARS


def run(arguments: Namespace) -> None:
    if len(arguments.files) not in (0, 2):
        raise SegtopoError("name two files, the earlier one first, or none")
    if arguments.files and arguments.years:
        raise SegtopoError("--years chooses from the starter atlas, so it cannot go with files")
    before, after = series_of(arguments, sorted(arguments.years or YEARS[:2]))
    tell([f"From “{before.provenance.title}” to “{after.provenance.title}”, on common zones."])
    with progress_bar("Cities") as progress:
        table = change(before, after, settings_of(arguments), progress, arguments.city)
    print_table(table, before, after)
