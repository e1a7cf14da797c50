from simgood.study import examples
from simgood.study.experiment import WITH_MATRICES, Experiment

EXPERIMENT = Experiment(
    "The four points of Section 5, and their solved best margins on top of the closed forms.",
    study="tightness",
    problems=[examples.section5],
    reads=(*WITH_MATRICES, "best_weights"),
)
