from argparse import Namespace

from segtopo.base.errors import SegtopoError
from segtopo.commands.shared import dataset_of, print_table, protect, settings_of
from segtopo.indices.classes import class_table, named_classes, uncover_classes


def run(arguments: Namespace) -> None:
    if arguments.out:
        protect(arguments.out, [arguments.data])
    dataset = dataset_of(arguments)
    city, *others = dataset.cities(arguments.city)
    if others:
        raise SegtopoError("classes are found in one city; name it with --city")
    groups = list(settings_of(arguments).groups_among(city.groups))
    classes = named_classes(uncover_classes(city.table()[groups], arguments.ci_factor), groups)
    if arguments.out:
        dataset.regrouped(classes).save(arguments.out)
    print_table(class_table(classes), dataset)
