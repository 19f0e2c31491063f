"""Standard output, written whole or reported. This module imports nothing heavy."""

import os
import sys

from segtopo.base.errors import OutputError


def emit(text: str) -> None:
    unwritten = memoryview(text.encode())
    try:
        # Unbuffered, a write to a disk that is filling up takes only a part and raises nothing.
        while unwritten:
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        # Or Python would try the rest again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            raise OutputError(f"standard output cannot be written: {error.strerror}") from error
