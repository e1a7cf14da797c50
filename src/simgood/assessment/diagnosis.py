"""Plain facts about a similarity matrix and its labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.assessment.protocol import Protocol
from simgood.assessment.settings import described
from simgood.core.errors import WARNING
from simgood.core.types import Matrix, Record
from simgood.learning.settings import Block, ComputedOnce, Setting
from simgood.numerics.neighbours import kind_by_labels
from simgood.numerics.precision import entry_error
from simgood.similarities.definiteness import NEAREST_KERNEL, as_kernel, eigenvalue_slack
from simgood.similarities.own import LIKE_A_DISTANCE, Own

SPECTRUM_ROWS = 2000  # a larger matrix has its eigenvalues taken on an even sample of this many


@dataclass(frozen=True, eq=False)
class Diagnosis:
    row: Record
    remarks: list[str]

    @classmethod
    def of(
        cls, name: str, setting: Setting, block: Block, protocol: Protocol
    ) -> tuple[Self, Matrix | None]:
        """And the kernel for the curves: the whole matrix, or the nearest kernel if rounding alone
        keeps it from being one."""
        columns = protocol.columns
        among = block.part(columns, columns) if protocol.landmark_mode else block.S
        raw = _before_scaling(setting, among)
        error = entry_error(raw) * np.abs(among).max() / (np.abs(raw).max() or 1)
        K = among if block.is_kernel else as_kernel(among, error)
        row = _facts(among, raw, K is not None, error, protocol)

        for_curves = K if protocol.options.curves and not protocol.landmark_mode else None
        remarks = []
        if for_curves is not None and K is not among:
            remarks.append(NEAREST_KERNEL.format(name=name))
        strata = protocol.target.strata[columns]
        if isinstance(setting.similarity, Own) and kind_by_labels(among, strata) == "distance":
            remarks.append(WARNING + LIKE_A_DISTANCE.format(name=name))
        return cls(row | {"setting": described(setting, protocol.options)}, remarks), for_curves


def _before_scaling(setting: Setting, among: Matrix) -> Matrix:
    """The scores whose digits show how they were rounded."""
    if isinstance(setting, ComputedOnce) and not setting.similarity.is_distance:
        return setting.scores.S
    return among


def _facts(S: Matrix, raw: Matrix, is_kernel: bool, error: float, protocol: Protocol) -> Record:
    """S is among the protocol's columns. It was `raw` before scaling, with the rounding `error`."""
    step = -(-len(S) // SPECTRUM_ROWS)
    part = S[::step, ::step]
    values = np.linalg.eigvalsh((part + part.T) / 2)
    negative = (values < -eigenvalue_slack(len(part), error)) & (not is_kernel)
    target, known = protocol.target, protocol.known
    objects, p = target.objects[known], target.p[known]
    with_each_label = np.unique(np.c_[objects, target.labels[known]], axis=0)[:, 0].astype(np.intp)
    positive_mass = p[target.labels[known] == 1].sum() / p.sum() if target.count == 2 else np.nan
    ideal = target.ideal(protocol.columns)
    return {
        "kernel": is_kernel,
        "asymmetry": float(np.abs(S - S.T).max()) * (not is_kernel),
        "negative_eigenvalues": int(negative.sum()),
        "negative_share": float(negative.mean()),
        "smallest_eigenvalue": float(values[0] / (np.abs(values).max() or 1)),
        "minimum": float(raw.min()),
        "maximum": float(raw.max()),
        "duplicate_rows": len(objects) - len(np.unique(objects)),
        "conflicting_objects": int(np.sum(np.bincount(with_each_label) > 1)),
        "positive_mass": float(positive_mass),
        "alignment": float(np.vdot(ideal, S) / (np.linalg.norm(ideal) * np.linalg.norm(S) or 1)),
    }
