from argparse import Namespace
from dataclasses import replace

from segtopo.build import EVERY_METHOD, build_atlas
from segtopo.commands.shared import dataset_of, progress_bar, protect, settings_of, tell


def run(arguments: Namespace) -> None:
    protect(arguments.out, [arguments.data])
    majority = settings_of(arguments).majority
    wanted = [
        replace(each, majority=majority)
        for each in EVERY_METHOD
        if arguments.filtration in (None, each.filtration)
        and arguments.preset in (None, each.preset)
    ]
    with progress_bar("Cities") as progress:
        atlas = build_atlas(dataset_of(arguments), wanted, arguments.city, progress)
    atlas.save(arguments.out)
    tell([f"Wrote {arguments.out}: {len(atlas.names):,} cities, {len(atlas.records):,} bars."])
