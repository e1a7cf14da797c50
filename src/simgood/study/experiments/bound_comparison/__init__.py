from simgood.study import examples
from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The guarantees and the ceilings as formulas, with the solved optima of two examples.",
    study="bounds",
    problems=examples.WORKED,
)
