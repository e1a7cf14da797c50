from simgood.core.options import Options
from simgood.study import examples
from simgood.study.examples import HINGE_AT_HALF, UNDER_MASS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem


def unequal(grids: Options) -> Problem:
    return Problem(
        "paper.sharp_unequal",
        {
            "example": "sharp_unequal",
            "gamma": [min(grids["example_gammas"])],
            "mass": [0.1],
            "pi": [0.5, 0.6, 0.7, 0.8, 0.9, 0.99],
        },
        epsilon1=[0.05],
        targets=UNDER_MASS | HINGE_AT_HALF,
    )


EXPERIMENT = Experiment(
    "The best margin on the hardest example over the guaranteed margin, which closes the paper's "
    "factor of 16.",
    study="tightness",
    problems=[examples.section5, examples.sharp, unequal],
)
