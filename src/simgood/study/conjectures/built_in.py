"""The conjectures that the study tries on itself. Their names start with "paper."."""

from math import sqrt

from simgood.core.options import Options
from simgood.similarities.transforms import Transform
from simgood.theory import formulas

SHARP = "simgood.theory.formulas:sharp_hinge"
MONOTONE = "simgood.similarities.monotone"


def distance_guarantee(gamma: float, epsilon1: float, pi: float) -> float:
    slope = Transform("distance").slope
    assert slope
    return formulas.transform_hinge(gamma, epsilon1, pi, slope)


def half_distance_hope(gamma: float, epsilon1: float, pi: float) -> float:
    """−d/2 is 1 − d/√2 over √2, less a constant. This is its guarantee if that does no harm."""
    return distance_guarantee(gamma, epsilon1, pi) / sqrt(2)


def _entry(name: str, margin: str, **more: object) -> Options:
    usual = {"gamma": [0.1], "epsilon1": [0.05], "starts": 16}
    return {"name": f"paper.{name}", "margin": margin} | usual | more


GUARANTEES = {
    "tightness": [
        _entry("kernel", SHARP),
        _entry("kernel_small_gamma", SHARP, gamma=[0.03]),
    ],
    "discussion": [_entry("distance", f"{__name__}:distance_guarantee", transform="distance")],
}
"""By study. These are proved, so a refutation fails the run."""

HOPES = {
    "discussion": [
        _entry("square_root", SHARP, transform="square_root"),
        _entry("tanh", SHARP, transform=f"{MONOTONE}:tanh"),
        _entry("one_minus_distance", SHARP, transform=f"{MONOTONE}:one_minus_distance"),
    ]
}
"""That a transform keeps as much as the kernel itself."""


def planned(config: Options) -> dict[str, list[Options]]:
    """The entries of this run, by their origin."""
    studies = config["studies"]
    return {
        "config": config["conjectures"],
        "guarantee": [entry for study in studies for entry in GUARANTEES.get(study, [])],
        "hope": [entry for study in studies for entry in HOPES.get(study, [])],
    }
