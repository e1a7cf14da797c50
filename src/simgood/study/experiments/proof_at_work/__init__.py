from simgood.study import examples
from simgood.study.experiment import Experiment

EXPERIMENT = Experiment(
    "The proof of Theorem 2 in the plane: the kernel's classifier, the weights, and both kinds "
    "of margin.",
    study="bounds",
    problems=[examples.PLANE],
    reads=("datasets", "matrices", "duals", "proof_weights"),
)
