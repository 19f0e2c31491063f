from argparse import Namespace

from segtopo.commands.shared import protect, report
from segtopo.data import store
from segtopo.data.importing.assemble import import_files
from segtopo.data.importing.columns import Columns, standard_name


def run(arguments: Namespace) -> None:
    protect(arguments.out, [arguments.shapes, arguments.counts, arguments.boundary])
    groups: dict[str, list[str]] = {}
    for name, _, column in (each.rpartition("=") for each in arguments.group):
        groups.setdefault(name or standard_name(column), []).append(column)
    dataset = import_files(
        arguments.shapes,
        arguments.counts,
        arguments.name,
        arguments.boundary,
        columns=Columns(
            arguments.id,
            arguments.shape_id,
            arguments.total,
            groups,
            arguments.city_column,
            arguments.name_column,
            arguments.group_quarters_column,
        ),
        rule=arguments.rule,
        crs=arguments.crs,
        layer=arguments.layer,
        year=arguments.year,
        skip_unmatched=arguments.skip_unmatched,
        values=arguments.values,
    )
    if arguments.out:
        dataset.save(arguments.out)
    report(dataset, arguments.out or store.keep(dataset))
