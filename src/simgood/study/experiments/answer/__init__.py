from simgood.study import examples
from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The margin that a kernel keeps as a similarity in the worst case, with equal classes, in "
    "hinge loss.",
    study="bounds",
    problems=[examples.sharp],
)
