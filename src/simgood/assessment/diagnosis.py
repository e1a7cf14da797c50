"""Plain facts about a similarity matrix and its labels."""

import numpy as np

from simgood.assessment.protocol import Protocol
from simgood.core.types import Indices, Matrix, Record
from simgood.similarities.definiteness import eigenvalue_slack

SPECTRUM_ROWS = 2000  # a larger matrix has its eigenvalues taken on an even sample of this many


def diagnose(
    S: Matrix, raw: Matrix, is_kernel: bool, error: float, codes: Indices, protocol: Protocol
) -> Record:
    """S is square, with these classes. It was `raw` before scaling, and `error` is its rounding."""
    step = -(-len(S) // SPECTRUM_ROWS)
    part = S[::step, ::step]
    values = np.linalg.eigvalsh((part + part.T) / 2)
    negative = (values < -eigenvalue_slack(len(part), error)) & (not is_kernel)
    target, known = protocol.target, protocol.known
    objects, p = target.objects[known], target.p[known]
    with_each_label = np.unique(np.c_[objects, target.codes[known]], axis=0)[:, 0]
    positive_mass = p[target.codes[known] == 1].sum() / p.sum() if target.count == 2 else np.nan
    ideal = np.where(codes[:, None] == codes, 1, -1 / (target.count - 1))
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
