"""The problems that come with the studies: the paper's examples, and this project's."""

from simgood.pipeline.config import Settings
from simgood.pipeline.problems import Problem
from simgood.similarities.transforms import BUILT_IN, GUARANTEED
from simgood.study.datasets.examples import COUNTLESS

DEFINITIONS = ["balanced", "unweighted", "signed"]
JUST_UNDER = 1 / (1 + 1e-6)
LINEAR = [{"name": "linear"}]
SECTION6 = [{"name": "linear"}, {"name": "square_root"}, {"name": "distance"}]
NO_LOSS: dict[str, Settings] = {"no_loss": {"loss": "hinge"}}
NO_SERIES = ("sign", "tanh", "fourth_root", "ramp", "stairs", "jagged")
MONOTONE = ("cube", "one_minus_distance", *NO_SERIES)


def paper_problems(config: Settings) -> list[Problem]:
    """Their names start with "paper.", which a user's cannot."""
    grids = config["grids"]
    gammas, epsilons = grids["example_gammas"], grids["example_epsilons"]
    sharp_targets: dict[str, Settings] = {
        "error_under_mass": {"loss": "violation", "of": "mass", "times": JUST_UNDER},
        "hinge_at_half": {"loss": "hinge", "of": "mass", "times": 0.5},
    }
    generated = {"generator": "separable", "rows": 40, "margin": 0.3, "skew": 1}
    return [
        Problem(
            "paper.plane",
            {"generator": "moons", "rows": 120, "spread": 0.2, "positive_mass": 0.6},
            [{"name": "gaussian", "width": 0.6}],
            epsilon1=[0.2],
            kernel_margins=[0.2, 0.1, 0.05],
            margins=[0.1, 0.01, 0.001],
            definitions=DEFINITIONS,
        ),
        Problem(
            "paper.continuous",
            {"generator": "circle", "rows": sorted(grids["refinements"])},
            [{"name": "gaussian", "width": 0.7, "absolute": True}],
            epsilon1=[0.2],
            kernel_margins=[0.2],
        ),
        Problem(
            "paper.section5",
            {"example": "section5", "gamma": gammas, "epsilon": epsilons},
            LINEAR,
            epsilon1=grids["epsilon1"],
            targets=NO_LOSS
            | {
                "error_under_epsilon": {"loss": "violation", "of": "epsilon", "times": JUST_UNDER},
                "error_at_epsilon": {"loss": "violation", "of": "epsilon", "times": 1},
                "hinge_at_epsilon": {"loss": "hinge", "of": "epsilon", "times": 1},
                "hinge_at_half": {"loss": "hinge", "of": "epsilon", "times": 0.5},
            },
        ),
        Problem(
            "paper.sharp",
            {"example": "sharp", "gamma": gammas, "mass": [2 * epsilon for epsilon in epsilons]},
            LINEAR,
            epsilon1=grids["epsilon1"],
            targets=sharp_targets,
        ),
        Problem(
            "paper.sharp_unequal",
            {
                "example": "sharp_unequal",
                "gamma": [min(gammas)],
                "mass": [0.1],
                "pi": [0.5, 0.6, 0.7, 0.8, 0.9, 0.99],
            },
            LINEAR,
            epsilon1=[0.05],
            targets=sharp_targets,
        ),
        # A kernel that loses its short points. With a large ε₀, the terms in ε₀ can be tested.
        Problem(
            "paper.lossy",
            {"example": "sharp", "gamma": 0.001, "mass": [0.2, 0.6, 0.8]},
            LINEAR,
            epsilon1=[0.1, 0.01],
            kernel_margins=[0.5],
        ),
        Problem(
            "paper.worst_case",
            {"example": "section5", "gamma": [0.3, 0.1, 0.03], "epsilon": [0.1, 0.01, 0.001]},
            LINEAR,
            epsilon1=grids["epsilon1"][:1],
            targets=NO_LOSS,
        ),
        Problem(
            "paper.two_points",
            {"example": "section6_two_points", "gamma": gammas},
            SECTION6,
            epsilon1=grids["epsilon1"],
            definitions=["balanced", "unweighted"],
            targets=NO_LOSS,
        ),
        Problem(
            "paper.four_points",
            {"example": "section6_four_points", "gamma": gammas, "epsilon": epsilons},
            SECTION6,
            epsilon1=grids["epsilon1"][:1],
            targets=NO_LOSS,
        ),
        Problem(
            "paper.coin",
            {"example": "coin", "share": [0.5, 0.2]},
            LINEAR,
            epsilon1=[0.1],
            margins=[0.2],
            definitions=DEFINITIONS,
        ),
        Problem(
            "paper.noisy_pair",
            {"example": "opposites", "noise": grids["noise"]},
            LINEAR,
            epsilon1=[0.5],
            definitions=DEFINITIONS,
            targets={"promised": {"loss": "violation", "of": "noise", "times": 1, "plus": 0.5}},
        ),
        Problem(
            "paper.noisy_sharp",
            {"example": "sharp", "mass": [0.04, 0.5], "noise": [0.01, 0.124, 0.126, 0.249, 0.374]},
            LINEAR,
            epsilon1=[0.05],
        ),
        Problem(
            "paper.unequal_pair",
            {
                "example": "section6_two_points",
                "gamma": 0.3,
                "positive_mass": grids["positive_mass"],
            },
            LINEAR,
            epsilon1=[0.005],
            definitions=DEFINITIONS,
            targets={"promised": {"loss": "violation", "plus": 0.005}},
        ),
        *(
            Problem(
                name,
                generated | {parameter: grids[parameter]},
                LINEAR,
                epsilon1=[0.2],
                margins=[0.3],
                definitions=DEFINITIONS,
            )
            for name, parameter in [("paper.noisy", "noise"), ("paper.unequal", "positive_mass")]
        ),
        *_answer_problems(grids),
    ]


def _answer_problems(grids: Settings) -> list[Problem]:
    """For this project's answers to Section 6."""
    hinge: dict[str, Settings] = {"hinge_at_half": {"loss": "hinge", "of": "mass", "times": 0.5}}
    both_clouds: dict[str, Settings] = {
        "error_under_half": {"loss": "violation", "of": "mass", "times": JUST_UNDER / 2}
    }
    one_cloud: dict[str, Settings] = {
        "error_under_mass": {"loss": "violation", "of": "mass", "times": JUST_UNDER}
    }
    taus = sorted({1, *grids["tau"]}, reverse=True)
    shapes = {"mass": [0.1], "paired": [False, True]}
    small_loss: dict[str, Settings] = {"small_loss": {"loss": "hinge", "plus": 0.05}}
    return [
        Problem(
            "paper.cloud",
            {"example": "cloud", "gamma": [0.1, 0.01], "copies": [1, 10, 100], "offset": [0, 0.5]}
            | shapes,
            [*LINEAR, {"name": "linear", "transform": ["distance", "gaussian"], "kernel": False}],
            epsilon1=[0.05],
            targets=hinge,
        ),
        Problem(
            "paper.cloud_reduced",
            {
                "example": "cloud_reduced",
                "gamma": [0.3, 0.1, 0.03, 0.01, 0.003, 0.001],
                "copies": [1, 10, 100, COUNTLESS],
                "transform": GUARANTEED,
                "transform_width": [0.8],  # at 1, a wrong power of it would go unnoticed
            }
            | shapes,
            [{"name": "given"}],
            epsilon1=[],
            targets=hinge | both_clouds | one_cloud,
        ),
        Problem(
            "paper.worst_cloud",
            {
                "example": "worst_cloud",
                "gamma": [0.1, 0.01, 0.001],
                "mass": [0.1],
                "copies": [100, COUNTLESS],
                "transform": [*BUILT_IN, *map(_monotone, MONOTONE)],
            },
            [{"name": "given"}],
            epsilon1=[],
            targets=hinge | both_clouds,
        ),
        Problem(
            "paper.one_sided_cloud",
            {
                "example": "one_sided_cloud",
                "gamma": [0.1, 0.001],
                "mass": [0.1],
                "pi": [0.5, 0.75, 0.99],
                "transform": ["identity", "distance", "angle"],  # those with f(0) = 0
            },
            [{"name": "given"}],
            epsilon1=[],
            targets=hinge | one_cloud,
        ),
        Problem(
            "paper.counter_examples",
            {
                "example": "counter_example",
                "transform": ["square_root", *map(_monotone, NO_SERIES)],
            },
            LINEAR,
            epsilon1=[0.05],
            targets=small_loss,
        ),
        Problem(
            "paper.three_points",
            {"example": "three_points"},
            [*LINEAR, {"name": "square_root"}],
            epsilon1=[0.05],
            margins=[scale * 10.0**-power for power in range(5) for scale in (1, 0.5, 0.2)],
            definitions=DEFINITIONS,
            targets=NO_LOSS | {"any_gain": {"loss": "hinge", "plus": 0.999}},
        ),
        Problem(
            "paper.five_points",
            {"example": "five_points"},
            [
                *LINEAR,
                {"name": "linear", "transform": ["distance", _monotone("one_minus_distance")]},
            ],
            epsilon1=[0.05],
            targets=small_loss,
        ),
        Problem(
            "paper.segments",
            {
                "example": "segments",
                "gamma": [0.3, 0.1, 0.03, 0.01, 0.003, 0.001],
                "rows": [2, 20, 200],
            },
            [{"name": "distance"}],
            epsilon1=[],
            targets=NO_LOSS,
        ),
        # The revised margin keeps γ² up to τ = 4ε, so each ε has that mass on the grid. With equal
        # masses, the SVM dual attains its guarantee: with ε₀ = 0 at γ, and with ε₀ = ½ at 2γ.
        Problem(
            "paper.reasonable",
            {"example": "section5", "gamma": 0.1, "epsilon": [tau / 4 for tau in taus]},
            LINEAR,
            epsilon1=[1 / 16],
            kernel_margins=[0.1, 0.2],
            targets=NO_LOSS,
            taus=taus,
            reasonable_loss=0,
        ),
    ]


def _monotone(name: str) -> str:
    return f"simgood.similarities.monotone:{name}"
