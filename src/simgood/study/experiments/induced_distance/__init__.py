from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "Each kernel against 1 − d, where d is its distance: best margin and held-out error. 1 − d "
    "has no guarantee.",
    study="learning",
    on_configured=True,
    reads=("measurements", "trials"),
)
