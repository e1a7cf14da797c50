"""The proof of Theorem 2 on data in the plane: one row per point."""

import numpy as np
import pandas as pd

from simgood.similarities.catalogue import find_similarity
from simgood.similarities.vectors import Gaussian
from simgood.study.case import Case
from simgood.theory import formulas


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """The kernel is exp(−d²/kernel_width²), and its classifier is Σ coefficient_i φ_i."""
    (case,) = cases
    classifiers = case.records("duals", role="classifier")
    classifier = classifiers[len(classifiers) // 2]
    gamma, data = classifier["gamma"], case.distribution
    weights, dual = next(
        (record, dual)
        for record in case.records("proof_weights", role="theorem2", definition="balanced")
        if (dual := case.stored["duals"][record["dual"]])["gamma"] == gamma
    )
    kernel = find_similarity(*case.description).fitted(case.dataset["rows"], rng)
    assert isinstance(kernel, Gaussian)
    return pd.DataFrame(
        {
            "x1": case.dataset["rows"][:, 0],
            "x2": case.dataset["rows"][:, 1],
            "label": data.y,
            "mass": data.p,
            "alpha": dual["alpha"],
            "weight": weights["weights"],
            "kernel_margin": classifier["margins"],
            "similarity_margin": weights["margins"],
            "gamma": gamma,
            "epsilon0": dual["epsilon0"],
            "epsilon1": dual["epsilon1"],
            "C": dual["C"],
            "promised_margin": formulas.theorem2(gamma, dual["epsilon1"]),
            "coefficient": classifier["coefficients"],
            "kernel_width": kernel.length,
        }
    )
