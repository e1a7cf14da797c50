from simgood.core.options import Options
from simgood.study import examples
from simgood.study.examples import DEFINITIONS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem


def unequal_pair(grids: Options) -> Problem:
    return Problem(
        "paper.unequal_pair",
        {"example": "section6_two_points", "gamma": 0.3, "positive_mass": grids["positive_mass"]},
        epsilon1=[0.005],
        definitions=DEFINITIONS,
        targets={"promised": {"loss": "violation", "plus": 0.005}},
    )


def unequal(grids: Options) -> Problem:
    return examples.separable("paper.unequal", {"positive_mass": grids["positive_mass"]})


EXPERIMENT = Experiment(
    "Label noise and class imbalance under the three definitions of the margin.",
    study="discussion",
    problems=[*examples.NOISY, unequal_pair, unequal],
)
