"""Make a problem's data set: one for each point of its sweep."""

import sys
from pathlib import Path

from simgood.core.options import Options, combinations
from simgood.core.seeds import random_stream
from simgood.pipeline import store
from simgood.study.datasets.catalogue import DataSource


def run(problem: str, data: Options, seed: int, out: Path) -> None:
    source = DataSource(data)
    cases = []
    notes: list[str] = []
    for parameters in combinations(source.sweep):
        # Every case starts the stream afresh, so a sweep varies its parameter and nothing else.
        dataset = source.make(random_stream(seed, "dataset", problem), parameters)
        cases.append([dataset.record(parameters)])
        notes += dataset.notes
    for note in dict.fromkeys(notes):
        print(note, file=sys.stderr)
    store.save(out, "datasets", problem, "", cases)
