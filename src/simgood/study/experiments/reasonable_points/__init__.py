from simgood.core.options import Options
from simgood.study import examples
from simgood.study.examples import NO_LOSS
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem


def reasonable(grids: Options) -> Problem:
    """The revised margin keeps γ² up to τ = 4ε, so each ε has that mass on the grid. With equal
    masses, the SVM dual attains its guarantee: with ε₀ = 0 at γ, and with ε₀ = ½ at 2γ."""
    taus = sorted({1, *grids["tau"]}, reverse=True)
    return Problem(
        "paper.reasonable",
        {"example": "section5", "gamma": 0.1, "epsilon": [tau / 4 for tau in taus]},
        epsilon1=[1 / 16],
        kernel_margins=[0.1, 0.2],
        targets=NO_LOSS,
        taus=taus,
        reasonable_loss=0,
    )


EXPERIMENT = Experiment(
    "The revised definition of Balcan, Blum and Srebro: the margin against the mass of the "
    "reasonable points.",
    study="discussion",
    problems=[*examples.WORKED, reasonable],
    on_configured=True,
    solves=("reasonable_weights",),
    optima="weights == 'best' and tau > 0",
)
