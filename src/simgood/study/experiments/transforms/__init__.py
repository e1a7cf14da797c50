from simgood.study import examples
from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The best margin of each transform of a kernel over its guarantee, on the examples and on "
    "the configured data.",
    study="discussion",
    problems=[*examples.WORKED, examples.CLOUD, examples.REDUCED_CLOUD],
    on_configured=True,
    solves=("transformed",),
    optima="weights == 'best' and problem != 'paper.cloud_reduced'",
)
