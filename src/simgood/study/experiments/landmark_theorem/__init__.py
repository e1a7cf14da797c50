from simgood.study import examples
from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The landmarks that keep a quarter of the margin, against those that the bound asks for.",
    study="learning",
    problems=[examples.PLANE],
    on_configured=True,
    reads=("trials",),
)
