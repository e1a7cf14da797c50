from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "For each data set and similarity, its hinge losses at the middle margin of the grid.",
    study="bounds",
    on_configured=True,
    without_studies=True,
)
