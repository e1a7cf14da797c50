from simgood.core.options import Options
from simgood.study.experiment import WITH_MATRICES, Experiment
from simgood.study.problems import Problem


def circle(grids: Options) -> Problem:
    return Problem(
        "paper.continuous",
        {"generator": "circle", "rows": sorted(grids["refinements"])},
        [{"name": "gaussian", "width": 0.7, "absolute": True}],
        epsilon1=[0.2],
        kernel_margins=[0.2],
    )


EXPERIMENT = Experiment(
    "A continuous distribution under refinement, and its weights on fresh draws.",
    study="bounds",
    problems=[circle],
    reads=(*WITH_MATRICES, "proof_weights"),
)
