from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The results of one problem against each option that it sweeps.",
    study=None,  # the plan makes one for each configured problem with a sweep
    reads=("measurements", "held_out"),
)
