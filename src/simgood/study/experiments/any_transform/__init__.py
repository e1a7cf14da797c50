from simgood.similarities.transforms import BUILT_IN
from simgood.study import examples
from simgood.study.datasets.examples import COUNTLESS
from simgood.study.examples import HINGE_AT_HALF, MONOTONE, UNDER_HALF_MASS, monotone
from simgood.study.experiment import WITH_MATRICES, Experiment
from simgood.study.problems import Problem

WORST_CLOUD = Problem(
    "paper.worst_cloud",
    {
        "example": "worst_cloud",
        "gamma": [0.1, 0.01, 0.001],
        "mass": [0.1],
        "copies": [100, COUNTLESS],
        "transform": [*BUILT_IN, *map(monotone, MONOTONE)],
    },
    [{"name": "given"}],
    targets=HINGE_AT_HALF | UNDER_HALF_MASS,
)
EXPERIMENT = Experiment(
    "The worst case of each function of the kernel, with equal classes and a small margin, in "
    "hinge loss.",
    study="discussion",
    problems=[WORST_CLOUD, examples.COUNTER_EXAMPLES, examples.FIVE_POINTS],
    reads=WITH_MATRICES,
)
