"""Turn each stored dual into weights and margins, under all three definitions. Solves nothing."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from simgood.core.types import Definition, Record
from simgood.pipeline import store
from simgood.study.case import Case
from simgood.theory.definitions import margins_of
from simgood.theory.proofs import PROOFS, proof_weights


def run(dataset: Path, matrix: Path, duals: Path, out: Path) -> None:
    store.add_stage(out, "proof_weights", [dataset, matrix, duals], _weights)


def _weights(case: Case) -> Iterator[Record]:
    data = case.distribution
    for index, dual in enumerate(case.stored["duals"]):
        role = dual["role"]
        if role not in ("path", *PROOFS):
            continue
        for definition in get_args(Definition):
            w = proof_weights(role, dual["alpha"], dual["C"], dual["masses"], data, definition)
            yield {
                "dual": index,
                "role": role,
                "definition": definition,
                "weights": w,
                "margins": margins_of(case.matrix, data, definition, w),
            }
