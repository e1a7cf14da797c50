from simgood.core.options import Options
from simgood.study.examples import NO_LOSS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem

SIMILARITIES = [{"name": "linear"}, {"name": "square_root"}, {"name": "distance"}]


def two_points(grids: Options) -> Problem:
    return Problem(
        "paper.two_points",
        {"example": "section6_two_points", "gamma": grids["example_gammas"]},
        SIMILARITIES,
        epsilon1=grids["epsilon1"],
        definitions=["balanced", "unweighted"],
        targets=NO_LOSS,
    )


def four_points(grids: Options) -> Problem:
    gammas, epsilons = grids["example_gammas"], grids["example_epsilons"]
    return Problem(
        "paper.four_points",
        {"example": "section6_four_points", "gamma": gammas, "epsilon": epsilons},
        SIMILARITIES,
        epsilon1=grids["epsilon1"][:1],
        targets=NO_LOSS,
    )


EXPERIMENT = Experiment(
    "The inner product, its square root and the distance on the examples of Section 6.",
    study="discussion",
    problems=[two_points, four_points],
)
