"""Dissimilarity's null distribution, and clustering 250,000 diaries from a CSV file.

python -m benchmarks.measures
"""

from benchmarks.timing import best_of, command_cost, real_data, report, seconds

# isort: split
import tempfile
from pathlib import Path

import numpy as np
from segregation.inference import SingleValueTest
from segregation.singlegroup import Dissim

import segtopo
from tests.invented import days


def null_draws():
    dataset = segtopo.read_dataset(real_data())
    frame = dataset.frame.query("city == 'Chicago, IL' and total > 0")
    index = Dissim(frame, "black", "total")
    theirs = seconds(
        lambda: SingleValueTest(
            index, iterations_under_null=999, null_approach="evenness", n_jobs=1
        )
    )
    ours = best_of(3, lambda: segtopo.index_null(dataset["Chicago, IL"], "dissimilarity", "black"))
    report("999 null draws for Chicago, PySAL", ours, theirs, "50×")


def diaries():
    with tempfile.TemporaryDirectory() as folder:
        with (table := Path(folder, "diaries.csv")).open("wb") as file:
            file.write(",".join(["id", *(f"m{minute}" for minute in range(1440))]).encode() + b"\n")
            line = np.full(2 * 1440, ord(","), dtype=np.uint8)
            for number, diary in enumerate(days(250_000)[1]):
                line[1::2] = diary + ord("0")
                file.write(b"%d%s\n" % (number, line.tobytes()))
        taken, megabytes = command_cost("sequences", table)
    print(f"250,000 sequences of 1,440 steps: {taken:.0f} s, {megabytes:.0f} MB (at most 2,000)")


if __name__ == "__main__":
    null_draws()
    diaries()
