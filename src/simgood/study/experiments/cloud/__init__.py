from simgood.study import examples
from simgood.study.examples import NO_LOSS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem

SEGMENTS = Problem(
    "paper.segments",
    {"example": "segments", "gamma": [0.3, 0.1, 0.03, 0.01, 0.003, 0.001], "rows": [2, 20, 200]},
    [{"name": "distance"}],
    targets=NO_LOSS,
)
EXPERIMENT = Experiment(
    "The distance's best margin against the kernel's margin, as the points of three examples are "
    "multiplied.",
    study="discussion",
    problems=[examples.CLOUD, examples.REDUCED_CLOUD, SEGMENTS],
)
