from simgood.core.options import Options
from simgood.study.examples import NO_LOSS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem


def hardest(grids: Options) -> Problem:
    return Problem(
        "paper.worst_case",
        {"example": "section5", "gamma": [0.3, 0.1, 0.03], "epsilon": [0.1, 0.01, 0.001]},
        epsilon1=grids["epsilon1"][:1],
        targets=NO_LOSS,
    )


EXPERIMENT = Experiment(
    "The landmarks that the Section 5 example needs as its margin and its light mass shrink.",
    study="learning",
    problems=[hardest],
    reads=("datasets", "matrices", "best_weights"),
)
