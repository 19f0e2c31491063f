"""The command line's entry point."""

import keyword
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from segtopo.commands.grammar import parser
from segtopo.errors import SegtopoError
from segtopo.version import VERSION


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "app")
    arguments = parser().parse_args(words)
    if arguments.version:
        print(VERSION)
        return 0
    module = arguments.command + "_" * keyword.iskeyword(arguments.command)
    try:
        import_module(f"segtopo.commands.{module}").run(arguments)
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
