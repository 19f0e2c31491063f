"""The command line's grammar. It imports nothing heavy, so help and usage errors are instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from segtopo import settings
from segtopo.errors import SegtopoError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _groups(text: str) -> tuple[str, ...]:
    named = tuple(group.strip() for group in text.split(",") if group.strip())
    return settings.GROUP_SHORTCUTS.get(text, named)


def _add_groups(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--groups",
        type=_groups,
        metavar="A,B",
        help="groups by name, or WBAH, WB or B (default: white, black, asian and hispanic, "
        "or all groups of data that has none of those)",
    )


def _add_method(parser: argparse.ArgumentParser, default: str = "") -> None:
    parser.add_argument(
        "--filtration",
        choices=settings.FILTRATIONS,
        help=f"how shape is measured (default: {default or settings.DEFAULTS.filtration})",
    )
    parser.add_argument(
        "--preset",
        choices=settings.PRESETS,
        help="paper follows the published recipes; comparable removes their dependence on a "
        f"city's size and coastline (default: {default or settings.DEFAULTS.preset})",
    )
    parser.add_argument(
        "--majority",
        type=int,
        metavar="PERCENT",
        help=f"the share from which a level-set front starts (default: {settings.DEFAULT_MAJORITY})",
    )


def _add_cities(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--city", action="append", metavar="NAME", help="only this city; may be repeated"
    )


def _add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=_seed, default=0, help="of the random draws (default: 0)")


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("a seed is a whole number, 0 or more")
    return int(text)


def parser() -> argparse.ArgumentParser:
    root = _Parser(
        prog="segtopo",
        description="The shape of racial segregation in cities. With no command, opens the app.",
        epilog="Tables go to standard output as CSV, and progress to standard error.",
    )
    root.add_argument("--version", action="store_true", help="print the version")
    commands = root.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, dataset: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if dataset:
            added.add_argument("data", metavar="DATA", help="a dataset (GeoParquet)")
            _add_cities(added)
        return added

    app = command("app", "open the dashboard in a browser (the default)")
    app.add_argument(
        "--data", action="append", default=[], help="a dataset or atlas to open; may be repeated"
    )
    app.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    app.add_argument("--port", type=int, help="default: the first free port from 8501")
    app.add_argument("--no-browser", action="store_true", help="do not open a browser")

    app.add_argument(
        "--allow-writes",
        action="store_true",
        help="let visitors from other machines fetch and save data",
    )

    diagrams = command("diagrams", "print each bar, and where it is born and dies", dataset=True)
    _add_method(diagrams)
    _add_groups(diagrams)
    diagrams.add_argument(
        "--units", action="store_true", help="add each bar's core and reach, as lists of ids"
    )

    diagrams.add_argument(
        "--noise", action="store_true", help="add whether small-count noise could explain each bar"
    )
    _add_seed(diagrams)

    shuffle = command(
        "shuffle", "compare total persistence with that of shuffled units", dataset=True
    )
    _add_method(shuffle)
    _add_groups(shuffle)
    shuffle.add_argument("--shuffles", type=int, help="default: 999, or 99 for level-set")
    _add_seed(shuffle)

    cluster = command("cluster", "group cities by the shape of their segregation")
    cluster.add_argument(
        "data", metavar="DATA|ATLAS", nargs="?", help="default: the 112 cities of --year"
    )
    cluster.add_argument("--year", type=int, choices=settings.ATLAS_YEARS, help="default: 2020")
    _add_cities(cluster)
    _add_method(cluster)
    _add_groups(cluster)
    cluster.add_argument(
        "--scale", choices=settings.SCALES, help="default: hellinger if comparable, else none"
    )
    _add_k(cluster)
    cluster.add_argument(
        "--firmness", action="store_true", help="add how often refits keep each city in place"
    )

    indices = command("indices", "print classical segregation indices", dataset=True)
    _add_groups(indices)

    build = command("build", "save every city's bars and figures as an atlas", dataset=True)
    build.add_argument("--out", required=True, metavar="ATLAS", help="the file to write")
    _add_method(build, default="all")

    place = command(
        "place", "find the cluster and the nearest of the 112 for each city", dataset=True
    )
    place.add_argument(
        "--year", type=int, choices=settings.ATLAS_YEARS, help="of the 112 (default: 2020)"
    )
    _add_method(place)
    _add_groups(place)
    _add_k(place)

    fetch = command("fetch", "download exact counts and outlines from the Census Bureau")
    fetch.add_argument(
        "--city",
        action="append",
        metavar="NAME",
        help="any Census place, with its state; may be repeated (default: the 112 cities)",
    )
    fetch.add_argument(
        "--year", type=int, choices=settings.ATLAS_YEARS, default=settings.DEFAULT_YEAR
    )
    fetch.add_argument("--level", choices=settings.LEVELS, default="tract")
    fetch.add_argument(
        "--mirror", help="an address, or a folder of files, to use in place of the Bureau"
    )
    _add_new_dataset(fetch)

    _add_import(command("import", "make a dataset from your own shapes and counts"))
    return root


def _add_k(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--k", type=int, default=settings.DEFAULT_K, help="clusters (default: 4)")


def _add_new_dataset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        choices=settings.RULES,
        default="share",
        help="a unit is in the city if 5%% of it is inside or it covers 2%% of the city "
        "(share), or if it meets the city at all",
    )
    parser.add_argument(
        "--out", metavar="DATA", help="default: your data folder, which the app reads"
    )


def _add_import(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shapes", metavar="SHAPES", help="shapefile, GeoJSON, GeoPackage or GeoParquet"
    )
    parser.add_argument(
        "--counts", metavar="TABLE", help="CSV, xlsx or zip (default: in the shapes)"
    )
    parser.add_argument(
        "--name", metavar="CITY", help="default: a column named city, or the file's name"
    )
    parser.add_argument("--boundary", metavar="SHAPES", help="keep only the units inside this")
    _add_new_dataset(parser)
    parser.add_argument(
        "--year", type=int, help="the year of the counts, if the table does not say"
    )
    parser.add_argument("--crs", help="such as EPSG:2263, for shapes that name none or a wrong one")
    parser.add_argument("--layer", help="which layer, if the file holds several")
    parser.add_argument(
        "--skip-unmatched", action="store_true", help="leave out shapes that have no counts"
    )
    columns = parser.add_argument_group("columns, where they are not recognised")
    for option, holds in (
        ("--id", "the table's ids"),
        ("--shape-id", "the shapes' ids"),
        ("--total", "all residents (default: the sum of the groups)"),
        ("--city-column", "each unit's city, to split the file into cities"),
        ("--name-column", "each unit's name"),
    ):
        columns.add_argument(option, metavar="COLUMN", help=holds)
    columns.add_argument(
        "--group", action="append", default=[], metavar="[NAME=]COLUMN", help="may be repeated"
    )


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "app")
    arguments = parser().parse_args(words)
    if arguments.version:
        print(import_module("importlib.metadata").version("segtopo"))
        return 0
    try:
        import_module(f"segtopo.commands.{arguments.command.replace('import', 'importing')}").run(
            arguments
        )
        sys.stdout.flush()
    except SegtopoError as error:
        cause, file = " ".join(str(error).split()), getattr(arguments, "data", None)
        named = f"{file}: " if isinstance(file, str) and file not in cause else ""
        print(f"segtopo: {named}{cause}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
