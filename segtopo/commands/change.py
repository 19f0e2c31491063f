from argparse import Namespace

from segtopo.commands.shared import print_table, progress_bar, settings_of, tell
from segtopo.compare.change import change
from segtopo.data import library
from segtopo.data.samples import read_data
from segtopo.errors import SegtopoError
from segtopo.settings import ATLAS_YEARS


def run(arguments: Namespace) -> None:
    if len(arguments.files) not in (0, 2):
        raise SegtopoError("name two files, the earlier one first, or none")
    before, after = (
        map(read_data, arguments.files)
        if arguments.files
        else (library.national(year).load() for year in sorted(ATLAS_YEARS))
    )
    tell([f"From “{before.provenance.title}” to “{after.provenance.title}”."])
    with progress_bar("Cities") as progress:
        print_table(change(before, after, settings_of(arguments), progress))
