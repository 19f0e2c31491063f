from argparse import Namespace
from dataclasses import replace

from segtopo.atlas.build import build_atlas
from segtopo.commands.shared import dataset_of, progress_bar, protect, settings_of, tell
from segtopo.topology.settings import every_method

# Below this many units, starting the workers takes longer than the work.
_WORTH_SHARING = 5_000


def run(arguments: Namespace) -> None:
    protect(arguments.out, [arguments.data])
    majority, dataset = settings_of(arguments).majority, dataset_of(arguments)
    wanted = [
        replace(each, majority=majority)
        for each in every_method()
        if arguments.filtration in (None, each.filtration)
        and arguments.preset in (None, each.preset)
    ]
    cities = dataset.cities(arguments.city)
    large = arguments.chance or sum(map(len, cities)) > _WORTH_SHARING
    with progress_bar("Cities") as progress:
        atlas = build_atlas(
            dataset,
            wanted,
            arguments.city,
            progress,
            chance=arguments.chance,
            jobs=arguments.jobs or (-1 if large and len(cities) > 1 else 1),
            scheduler=arguments.scheduler,
            on_failure=lambda city, cause: tell([f"Left out {city}: {cause}"]),
        )
    atlas.save(arguments.out)
    tell(
        [
            f"Wrote {arguments.out}: {len(atlas.names):,} of {len(cities):,} cities, {len(atlas.records):,} bars."
        ]
    )
