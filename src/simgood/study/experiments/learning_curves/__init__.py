from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "Test error against examples, for the landmark learner and the SVM, tuned alike.",
    study="learning",
    on_configured=True,
    reads=("measurements", "trials"),
)
