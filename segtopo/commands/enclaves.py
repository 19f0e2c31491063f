from argparse import Namespace

from segtopo.atlas.enclaves import enclave_table, enclaves
from segtopo.atlas.model import settled
from segtopo.commands.shared import data_of, print_places, progress_bar, protect_shapes, settings_of


def run(arguments: Namespace) -> None:
    protect_shapes(arguments.out, [arguments.data])
    settings, data = settings_of(arguments), data_of(arguments)
    with progress_bar("Cities") as progress:
        if arguments.out:
            table = enclaves(data, None, settings, arguments.city, progress)
        else:
            method, groups = settled(settings, data).method, settings.groups_among(data.groups)
            table = enclave_table(data, method, groups, arguments.city, progress)
    print_places(table, arguments.out, "enclaves", data)
