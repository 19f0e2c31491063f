from argparse import Namespace

import pandas as pd

from segtopo.base.errors import some
from segtopo.base.progress import tracked
from segtopo.commands.shared import dataset_of, print_table, progress_bar, settings_of, tell
from segtopo.indices.classical import overlap
from segtopo.indices.table import city_indices, local_indices


def run(arguments: Namespace) -> None:
    indices = local_indices if arguments.local else city_indices
    dataset = dataset_of(arguments)
    chosen = dataset.cities(arguments.city)
    groups = list(settings_of(arguments).groups_among(chosen[0].groups))
    if twice := [
        city.name for city in chosen if overlap(city.table()[groups].to_numpy().T, city.total)
    ]:
        tell(
            [
                f"The groups overlap in {some(twice)}, so indices of all groups at once are blank there."
            ]
        )
    with progress_bar("Cities") as progress:
        tables = [
            indices(city, groups, arguments.draws, arguments.seed)
            for city in tracked(chosen, progress)
        ]
    print_table(pd.concat(tables), dataset)
