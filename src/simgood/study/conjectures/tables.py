"""What is stored of a conjecture: its row of the verdicts, and the example to show."""

import numpy as np
import pandas as pd

from simgood.core.types import Record
from simgood.solvers.solve import Solve
from simgood.study.conjectures.certificates import refutes
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.example import SOLVE
from simgood.study.conjectures.verdict import Finding

TOL = 1e-6
CURVE = np.linspace(0.025, 1.5, 60)  # times the claimed margin, or the best one if that is larger


def verdict_row(conjecture: Conjecture, closest: Finding, shown: Finding, starts: int) -> Record:
    """From `gamma` to `basis`, it is about the closest example."""
    question, is_refuted = closest.question, refutes(shown.certificate)
    best = Solve(TOL).best_margin(closest.example.program(question), question.epsilon)
    upper = closest.exactly("ceiling")
    lower = min(best.lower, upper)
    return {
        "name": conjecture.name,
        "verdict": "refuted" if is_refuted else "not refuted",
        "ratio": float(closest.ratio),
        "gamma": question.gamma,
        "epsilon1": question.epsilon,
        "pi": conjecture.pi(closest.example.positive_mass),
        "claimed": closest.exactly("claimed"),
        "value": upper,
        "lower": lower,
        "upper": upper,
        "basis": "certified" if upper - lower <= TOL * upper else "at_most",
        "starts": starts,
        "most_points": conjecture.points,
        "margin": conjecture.margin,
        "transform": conjecture.transform,
        "definition": conjecture.definition,
        "certificate": f"certificates/{conjecture.name}.json" if is_refuted else None,
    }


def example_table(shown: Finding) -> pd.DataFrame:
    """Its points, its least hinge loss at each margin, and the claim that it is held against."""
    example, question = shown.example.turned(), shown.question
    points = pd.DataFrame({"label": example.y, "mass": example.p, "copies": example.N})
    points[[f"x{axis + 1}" for axis in range(example.X.shape[1])]] = example.X

    claimed, ceiling = shown.exactly("claimed"), shown.exactly("ceiling")
    margins = CURVE * max(claimed, ceiling)
    brackets = SOLVE.hinge_curve(shown.example.program(question), margins)
    losses = pd.DataFrame([each.columns("at_most", TOL) for each in brackets])
    parts = {
        "point": points,
        "similarity_loss": losses.assign(margin=margins),
        "claimed": pd.DataFrame({"margin": [claimed], "value": question.epsilon}),
        "ceiling": pd.DataFrame({"margin": [ceiling], "value": question.epsilon}),
    }
    table = pd.concat(parts, names=["quantity"]).reset_index(level=0)
    return table.assign(gamma=question.gamma, refutes=refutes(shown.certificate))
