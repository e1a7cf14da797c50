from simgood.study import examples
from simgood.study.experiment import WITH_MATRICES, Experiment

EXPERIMENT = Experiment(
    "For each transform with no guarantee, a kernel with a margin of which it keeps nothing.",
    study="discussion",
    problems=[examples.COUNTER_EXAMPLES, examples.FIVE_POINTS],
    reads=WITH_MATRICES,
)
