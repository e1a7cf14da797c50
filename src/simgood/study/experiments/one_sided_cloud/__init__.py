from simgood.study.examples import HINGE_AT_HALF, UNDER_MASS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem

ONE_SIDED = Problem(
    "paper.one_sided_cloud",
    {
        "example": "one_sided_cloud",
        "gamma": [0.1, 0.001],
        "mass": [0.1],
        "pi": [0.5, 0.75, 0.99],
        "transform": ["identity", "distance", "angle"],  # those with f(0) = 0
    },
    [{"name": "given"}],
    targets=HINGE_AT_HALF | UNDER_MASS,
)
EXPERIMENT = Experiment(
    "A cloud in the larger class alone, which meets a transform's guarantee for any class masses.",
    study="discussion",
    problems=[ONE_SIDED],
)
