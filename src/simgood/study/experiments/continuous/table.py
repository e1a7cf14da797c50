"""(12) to (18): the proof on a continuous distribution, through finer and finer cells."""

import numpy as np
import pandas as pd

from simgood.core.types import Matrix, Vector
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import find_similarity
from simgood.study.case import Case
from simgood.study.datasets.generators import circle_angles, on_circle
from simgood.study.tables.frames import measured

REPEATS, TESTS, REFERENCES = 8, 500, 10_000


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """One row per cell: its weight, with its refinement's certified and estimated losses.

    The weights of a refinement are a function on the whole circle, constant on each cell. Its
    `fresh_loss` is an estimate: new points are classified against other new points, whose
    sampling noise biases it slightly upwards.
    """
    weights = [
        case.records("proof_weights", role="theorem2", definition="balanced")[0]["weights"]
        for case in cases
    ]
    similarity = find_similarity(*cases[0].description).fitted(cases[0].dataset["rows"], rng)
    promise = measured(cases, "proofs").query("proof == 'theorem2' and definition == 'balanced'")
    dual = measured(cases, "duals").query("role == 'theorem2'")
    margin = promise["margin"].iloc[0]
    fresh = np.array([_fresh_losses(similarity, weights, margin, rng) for _ in range(REPEATS)])
    refinements = pd.DataFrame(
        {
            "cells": [len(w) for w in weights],
            "objective_lower": dual["lower"].to_numpy(),
            "objective_upper": dual["upper"].to_numpy(),
            "margin": margin,
            "promised": promise["promised"].to_numpy(),
            "loss": promise["achieved"].to_numpy(),
            "fresh_loss": fresh.mean(axis=0),
            "fresh_standard_error": fresh.std(axis=0, ddof=1) / np.sqrt(REPEATS),
            "angle": [2 * np.pi * (np.arange(len(w)) + 0.5) / len(w) for w in weights],
            "weight": weights,
        }
    )
    return refinements.explode(["angle", "weight"]).astype({"angle": float, "weight": float})


def _fresh_losses(
    similarity: Similarity, weights: list[Vector], margin: float, rng: np.random.Generator
) -> Vector:
    """Definition 4 with both expectations replaced by new draws; each class has mass ½."""
    X, y = on_circle(circle_angles(rng, TESTS))
    angles = circle_angles(rng, REFERENCES)
    references, labels = on_circle(angles)
    W: Matrix = np.transpose([w[(angles / (2 * np.pi) * len(w)).astype(int)] for w in weights])
    margins = y[:, None] * (similarity(X, references) @ (2 * labels[:, None] * W)) / REFERENCES
    return np.asarray(np.maximum(1 - margins / margin, 0).mean(axis=0))
