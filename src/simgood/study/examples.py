"""The built-in problems that several experiments use."""

from simgood.core.options import Options
from simgood.similarities.transforms import GUARANTEED
from simgood.study.datasets.examples import COUNTLESS
from simgood.study.problems import Problem

DEFINITIONS = ["balanced", "unweighted", "signed"]
LINEAR = [{"name": "linear"}]
NO_SERIES = ("sign", "tanh", "fourth_root", "ramp", "stairs", "jagged")
MONOTONE = ("cube", "one_minus_distance", *NO_SERIES)

# Targets: the losses at which a best margin is asked for.
JUST_UNDER = 1 / (1 + 1e-6)
NO_LOSS: Options = {"no_loss": {"loss": "hinge"}}
SMALL_LOSS: Options = {"small_loss": {"loss": "hinge", "plus": 0.05}}
HINGE_AT_HALF: Options = {"hinge_at_half": {"loss": "hinge", "of": "mass", "times": 0.5}}
UNDER_MASS: Options = {"error_under_mass": {"loss": "violation", "of": "mass", "times": JUST_UNDER}}
UNDER_HALF_MASS: Options = {
    "error_under_half": {"loss": "violation", "of": "mass", "times": JUST_UNDER / 2}
}


def monotone(name: str) -> str:
    return f"simgood.similarities.monotone:{name}"


PLANE = Problem(
    "paper.plane",
    {"generator": "moons", "rows": 120, "spread": 0.2, "positive_mass": 0.6},
    [{"name": "gaussian", "width": 0.6}],
    epsilon1=[0.2],
    kernel_margins=[0.2, 0.1, 0.05],
    margins=[0.1, 0.01, 0.001],
    definitions=DEFINITIONS,
)


def section5(grids: Options) -> Problem:
    gammas, epsilons = grids["example_gammas"], grids["example_epsilons"]
    targets = {
        "error_under_epsilon": {"loss": "violation", "of": "epsilon", "times": JUST_UNDER},
        "error_at_epsilon": {"loss": "violation", "of": "epsilon", "times": 1},
        "hinge_at_epsilon": {"loss": "hinge", "of": "epsilon", "times": 1},
        "hinge_at_half": {"loss": "hinge", "of": "epsilon", "times": 0.5},
    }
    return Problem(
        "paper.section5",
        {"example": "section5", "gamma": gammas, "epsilon": epsilons},
        epsilon1=grids["epsilon1"],
        targets=NO_LOSS | targets,
    )


def sharp(grids: Options) -> Problem:
    masses = [2 * epsilon for epsilon in grids["example_epsilons"]]
    return Problem(
        "paper.sharp",
        {"example": "sharp", "gamma": grids["example_gammas"], "mass": masses},
        epsilon1=grids["epsilon1"],
        targets=UNDER_MASS | HINGE_AT_HALF,
    )


# A kernel that loses its short points. With a large ε₀, the terms in ε₀ can be tested.
LOSSY = Problem(
    "paper.lossy",
    {"example": "sharp", "gamma": 0.001, "mass": [0.2, 0.6, 0.8]},
    epsilon1=[0.1, 0.01],
    kernel_margins=[0.5],
)
WORKED = (section5, sharp, LOSSY)


def separable(name: str, sweep: Options) -> Problem:
    data = {"generator": "separable", "rows": 40, "margin": 0.3, "skew": 1} | sweep
    return Problem(name, data, epsilon1=[0.2], margins=[0.3], definitions=DEFINITIONS)


def noisy_pair(grids: Options) -> Problem:
    return Problem(
        "paper.noisy_pair",
        {"example": "opposites", "noise": grids["noise"]},
        epsilon1=[0.5],
        definitions=DEFINITIONS,
        targets={"promised": {"loss": "violation", "of": "noise", "times": 1, "plus": 0.5}},
    )


def noisy(grids: Options) -> Problem:
    return separable("paper.noisy", {"noise": grids["noise"]})


COIN = Problem(
    "paper.coin",
    {"example": "coin", "share": [0.5, 0.2]},
    epsilon1=[0.1],
    margins=[0.2],
    definitions=DEFINITIONS,
)
NOISY = (noisy_pair, noisy, COIN)


SHAPES = {"mass": [0.1], "paired": [False, True]}
CLOUD = Problem(
    "paper.cloud",
    {"example": "cloud", "gamma": [0.1, 0.01], "copies": [1, 10, 100], "offset": [0, 0.5]} | SHAPES,
    [*LINEAR, {"name": "linear", "transform": ["distance", "gaussian"], "kernel": False}],
    epsilon1=[0.05],
    targets=HINGE_AT_HALF,
)
REDUCED_CLOUD = Problem(
    "paper.cloud_reduced",
    {
        "example": "cloud_reduced",
        "gamma": [0.3, 0.1, 0.03, 0.01, 0.003, 0.001],
        "copies": [1, 10, 100, COUNTLESS],
        "transform": GUARANTEED,
        "transform_width": [0.8],  # at 1, a wrong power of it would go unnoticed
    }
    | SHAPES,
    [{"name": "given"}],
    targets=HINGE_AT_HALF | UNDER_HALF_MASS | UNDER_MASS,
)


COUNTER_EXAMPLES = Problem(
    "paper.counter_examples",
    {"example": "counter_example", "transform": ["square_root", *map(monotone, NO_SERIES)]},
    epsilon1=[0.05],
    targets=SMALL_LOSS,
)
FIVE_POINTS = Problem(
    "paper.five_points",
    {"example": "five_points"},
    [*LINEAR, {"name": "linear", "transform": ["distance", monotone("one_minus_distance")]}],
    epsilon1=[0.05],
    targets=SMALL_LOSS,
)
