"""The study's own finite examples, as exact certificates.

Each γ is near 0.1, and is chosen so that the example's square roots are fractions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simgood.core.types import Loss, Record
from simgood.similarities.transforms import Transform
from simgood.study.conjectures.certificates import certificate
from simgood.study.conjectures.example import Example, Question
from simgood.study.datasets import examples
from simgood.study.datasets.dataset import Dataset
from simgood.theory import formulas

SHARP_GAMMA, SECTION5_GAMMA, EPSILON = 40 / 401, 20 / 201, 0.05
JUST_OVER = 1.001  # a mass that cannot be given up, or a margin that cannot be had


@dataclass(frozen=True)
class Worked:
    """The dual is the mass of the `hard` points, and every point lies on the kernel's margin."""

    study: str
    claims: Sequence[str]  # that link to it
    dataset: Dataset
    hard: Sequence[int]
    loss: Loss
    epsilon: float
    claimed: float
    transform: Transform | None = None

    def certificate(self) -> Record:
        X, data, gamma = self.dataset.rows, self.dataset.distribution, self.dataset.margin
        assert gamma
        u = data.p * np.isin(np.arange(len(data.y)), self.hard)
        example = Example(X, data.y, data.p, np.ones(len(u)), u)
        question = Question(gamma, self.epsilon, "balanced", self.transform)
        classifier = np.linalg.lstsq(X, data.y, rcond=None)[0].astype(np.float64)
        claimed = float(f"{self.claimed:.4g}")
        return certificate(example, question, claimed, self.loss, classifier)


def _three_points() -> Dataset:
    """With masses near 1 : 1 : √2, and the margin that its claim states."""
    dataset = examples.three_points(30 / 59)
    masses = replace(dataset.distribution, p=dataset.distribution.p.round(3))
    return replace(dataset, distribution=masses, margin=0.3)


def worked_examples() -> dict[str, Worked]:
    gamma, wider = SHARP_GAMMA, JUST_OVER**2 / (1 - SHARP_GAMMA**2)
    one_short_point = examples.sharp_unequal(gamma, JUST_OVER * EPSILON, pi=0.5)
    by_name = {
        "section5": Worked(
            "tightness",
            ["margins_of_the_light_points", "section5_proves_theorem3"],
            examples.section5(SECTION5_GAMMA, JUST_OVER * EPSILON),
            [1, 2],
            "violation",
            EPSILON,
            JUST_OVER**2 * formulas.theorem3(SECTION5_GAMMA, EPSILON),
        ),
        "theorem3": Worked(
            "tightness",
            ["theorem3"],
            one_short_point,
            [0],
            "violation",
            EPSILON,
            formulas.theorem3(gamma, EPSILON),
        ),
        "theorem4": Worked(
            "tightness",
            ["theorem4"],
            examples.section5(SECTION5_GAMMA, 2 * EPSILON),
            [1, 2],
            "hinge",
            EPSILON,
            formulas.theorem4(SECTION5_GAMMA, EPSILON),
        ),
        "sharp_hinge": Worked(
            "tightness",
            ["tight_within_sixteen", "sharp_for_any_class_masses"],
            examples.sharp(gamma, 2 * EPSILON),
            [0, 2],
            "hinge",
            EPSILON,
            wider * formulas.sharp_hinge(gamma, EPSILON, pi=0.5),
        ),
        "sharp_violation": Worked(
            "tightness",
            ["tight_within_sixteen", "sharp_for_any_class_masses"],
            one_short_point,
            [0],
            "violation",
            EPSILON,
            wider * formulas.sharp_violation(gamma, EPSILON, pi=0.5),
        ),
        "three_points": Worked(
            "discussion",
            ["square_root_fails"],
            _three_points(),
            [0, 1, 2],
            "hinge",
            0.999,
            1e-12,
            Transform("square_root"),
        ),
    }
    return {f"paper.{name}": worked for name, worked in by_name.items()}
