from argparse import Namespace

from segtopo.commands.shared import print_table, progress_bar, tell
from segtopo.sequences.clustering import cluster_sequences
from segtopo.sequences.reading import read_sequences


def run(arguments: Namespace) -> None:
    sequences = read_sequences(arguments.data, arguments.covariate)
    with progress_bar("Batches") as progress:
        found = cluster_sequences(
            sequences,
            arguments.k,
            arguments.states,
            arguments.order,
            arguments.parts,
            arguments.seed,
            progress,
        )
    numbers = sorted(found.numbers.items(), key=lambda pair: pair[1])
    tell(
        [
            f"States count as: {', '.join(f'{state} = {number:g}' for state, number in numbers)} (see --states)."
        ]
    )
    if arguments.shares:
        print_table(found.shares().stack().rename("share").reset_index())
        return
    table = found.labels.reset_index()
    if sequences.covariate is not None:
        table = table.merge(
            sequences.covariate, left_index=True, right_index=True, suffixes=("", "_covariate")
        )
        tell(["Each cluster's share:", found.shares().round(3).to_string()])
    print_table(table)
