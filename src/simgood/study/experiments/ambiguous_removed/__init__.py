from simgood.study import examples
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem

NOISY_SHARP = Problem(
    "paper.noisy_sharp",
    {"example": "sharp", "mass": [0.04, 0.5], "noise": [0.01, 0.124, 0.126, 0.249, 0.374]},
    epsilon1=[0.05],
)
EXPERIMENT = Experiment(
    "Section 6's sketch for noisy labels, on every noisy problem that it says something about.",
    study="discussion",
    problems=[*examples.NOISY, NOISY_SHARP],
    on_configured=True,
)
