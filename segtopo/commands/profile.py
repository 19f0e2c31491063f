from argparse import Namespace

from segtopo.commands.cluster import clustering_of
from segtopo.commands.shared import print_table


def run(arguments: Namespace) -> None:
    clustering = clustering_of(arguments)
    print_table(clustering.profile.table(), clustering.atlas)
