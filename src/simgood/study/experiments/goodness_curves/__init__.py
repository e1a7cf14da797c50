from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "Hinge loss against margin: as a kernel, as guaranteed, and with the proof's and the best "
    "weights.",
    study="bounds",
    on_configured=True,
    without_studies=True,
)
