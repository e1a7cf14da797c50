"""How far data sits from the worst case: the best margin at the loss that Theorem 2 allows.

The ratio to the guarantee depends on where on its curve the kernel is taken. At a large loss any
matrix comes close to the worst case. At a needlessly small γ any matrix is far from it. So besides
the config's grid, each good kernel is taken at one small total loss, and the theorem gets its
`best_split` of that loss into ε₀ + ε₁. The two controls are taken in the same way.
"""

from collections.abc import Iterator

import numpy as np

from simgood.core.types import Record
from simgood.solvers.programs import Bracket, KernelProgram
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.trials.variants import Variant, shuffled_labels
from simgood.studies.witnesses import stored_classifier
from simgood.theory import formulas

GOOD = 0.05  # a kernel is good if its hinge loss falls to this on the config's grid
TOTAL_LOSS = 0.25
MOST_LOSS = 0.95  # as the allowed loss nears 1, the best margin grows without bound
GAMMAS = np.geomspace(3e-4, 2, 5000)  # below these, float64 cannot resolve a margin of order γ²


def records(case: Case, solve: Solve, rng: np.random.Generator) -> Iterator[Record]:
    if not case.distribution.consistent:
        return
    premises = case.records("duals", role="theorem2")
    yield from _on_the_grid(Variant(case, "kernel"), premises, solve)
    if min(premise["epsilon0"] for premise in premises) <= GOOD:
        labels = shuffled_labels(case.distribution, rng)
        yield from _at_best_split(Variant(case, "kernel"), solve)
        yield from _at_best_split(Variant(case, "identity"), solve)
        yield from _at_best_split(Variant(case, "shuffled", labels), solve)


def _on_the_grid(variant: Variant, premises: list[Record], solve: Solve) -> Iterator[Record]:
    """At each kernel margin of the config, with its largest ε₁."""
    epsilon1 = max(premise["epsilon1"] for premise in premises)
    for premise in premises:
        total = premise["epsilon0"] + epsilon1
        if premise["epsilon1"] == epsilon1 and total < MOST_LOSS:
            found = variant.best_margin("headroom", total, solve)
            yield found | {"gamma": premise["gamma"], "epsilon1": epsilon1, "best_split": False}


def _at_best_split(variant: Variant, solve: Solve) -> Iterator[Record]:
    """The classifier that the theorem starts from, and the best margin; nothing if it has none."""
    program = variant.as_kernel
    if point := _best_premise(program, solve):
        gamma, found = point
        classifier = stored_classifier(found, program)
        yield {"role": "classifier", "gamma": gamma} | variant.stored | classifier
        best = variant.best_margin("headroom", TOTAL_LOSS, solve)
        yield best | {"gamma": gamma, "epsilon1": TOTAL_LOSS - found.upper, "best_split": True}


def _best_premise(program: KernelProgram, solve: Solve) -> tuple[float, Bracket] | None:
    """The γ that maximises 2(TOTAL_LOSS − ε₀(γ))γ², to within ½%, by cutting planes.

    Each u bounds the whole curve ε₀ from below, and so the guarantee from above. The next solve is
    where that bound is highest, until a solve comes close to it.
    """
    least_loss, u = np.zeros(len(GAMMAS)), program.p
    for _ in range(40):
        least_loss = np.maximum(least_loss, u.sum() - program.length(u) / GAMMAS)
        at_most = np.vectorize(formulas.theorem2)(GAMMAS, TOTAL_LOSS - least_loss)
        highest = int(at_most.argmax())
        if highest == 0 or at_most[highest] <= 0:
            break
        gamma = float(GAMMAS[highest])
        (found,) = solve.hinge_curve(program, [gamma])
        if formulas.theorem2(gamma, TOTAL_LOSS - found.upper) >= 0.995 * at_most[highest]:
            return gamma, found
        u = found.u
    return None
