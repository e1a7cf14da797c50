from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The best similarity margin over Theorem 2's guarantee, at a hinge loss of 0.25 and each "
    "kernel's best γ, with controls.",
    study="learning",
    on_configured=True,
    reads=("measurements", "trials"),
)
