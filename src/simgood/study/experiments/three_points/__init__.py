from simgood.study.examples import DEFINITIONS, LINEAR, NO_LOSS
from simgood.study.experiment import WITH_MATRICES, Experiment
from simgood.study.problems import Problem

THREE_POINTS = Problem(
    "paper.three_points",
    {"example": "three_points"},
    [*LINEAR, {"name": "square_root"}],
    epsilon1=[0.05],
    margins=[scale * 10.0**-power for power in range(5) for scale in (1, 0.5, 0.2)],
    definitions=DEFINITIONS,
    targets=NO_LOSS | {"any_gain": {"loss": "hinge", "plus": 0.999}},
)
EXPERIMENT = Experiment(
    "Three points that a kernel separates, and on which its square root is useless.",
    study="discussion",
    problems=[THREE_POINTS],
    reads=WITH_MATRICES,
)
