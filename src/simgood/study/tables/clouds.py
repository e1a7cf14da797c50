"""The best margins of transformed clouds, beside the guarantee for their transform."""

from simgood.core.types import Record
from simgood.similarities.transforms import Transform
from simgood.study.case import Case
from simgood.study.tables.rows import EQUAL_CLASSES
from simgood.theory import formulas


def transform_of(row: Record) -> Transform:
    return Transform(row["transform"], row.get("transform_width", 1.0))


def beside_guarantees(cases: list[Case]) -> list[Record]:
    """One row for each best margin of these clouds, with its case's parameters."""
    guarantees = {"hinge": formulas.transform_hinge, "violation": formulas.transform_violation}
    rows = []
    for case in cases:
        for solved in case.measured("best_margins"):
            row = case.place | case.about["parameters"] | solved
            slope = transform_of(row).slope
            assert slope
            epsilon1, pi = row["allowed_loss"], row.get("pi", EQUAL_CLASSES)
            guarantee = guarantees[row["loss"]](row["gamma"], epsilon1, pi, slope)
            rows.append(row | {"slope": slope, "epsilon1": epsilon1, "guarantee": guarantee})
    return rows
