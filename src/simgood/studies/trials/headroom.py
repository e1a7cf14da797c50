"""How far data sits from the worst case: the best margin at the loss that Theorem 2 allows.

The ratio to the guarantee depends on where on its curve the kernel is taken. At a large loss any
matrix comes close to the worst case. At a needlessly small γ any matrix is far from it. So besides
the config's grid, each kernel is taken at one `matched` point: the largest γ at which it is good.
The two controls are taken at theirs.
"""

from collections.abc import Iterator

import numpy as np

from simgood.core.types import Record
from simgood.solvers.programs import Bracket, KernelProgram
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.trials.variants import Variant, shuffled_labels
from simgood.studies.witnesses import stored_classifier

GOOD = 0.05  # a kernel is good where its hinge loss ε₀ is at most this
MOST_LOSS = 0.95  # as the allowed loss nears 1, the best margin grows without bound


def records(case: Case, solve: Solve, rng: np.random.Generator) -> Iterator[Record]:
    """All with the largest ε₁ of the config, which gives the smallest ratios."""
    premises = case.records("duals", role="theorem2")
    epsilon1 = max(premise["epsilon1"] for premise in premises)
    if not case.distribution.consistent:
        return
    kernel = Variant(case, "kernel")
    for premise in case.records("duals", role="theorem2", epsilon1=epsilon1):
        if premise["epsilon0"] + epsilon1 < MOST_LOSS:
            found = kernel.best_margin("headroom", premise["epsilon0"] + epsilon1, solve)
            yield found | {"gamma": premise["gamma"], "epsilon1": epsilon1, "matched": False}

    smallest = min(premise["gamma"] for premise in premises)
    matched = list(_matched(kernel, smallest, epsilon1, solve))
    del kernel  # its program is as large as the matrix
    if matched:
        yield from matched
        yield from _matched(Variant(case, "identity"), 0.0, epsilon1, solve)
        labels = shuffled_labels(case.distribution, rng)
        yield from _matched(Variant(case, "shuffled", labels), smallest, epsilon1, solve)


def _matched(variant: Variant, smallest: float, epsilon1: float, solve: Solve) -> Iterator[Record]:
    """The classifier at the matched point, and the best margin there; nothing if there is none."""
    program = variant.as_kernel
    point = _largest_good_margin(program, smallest, solve)
    if point is not None and GOOD + epsilon1 < MOST_LOSS:
        gamma, found = point
        classifier = stored_classifier(found, program)
        yield {"role": "classifier", "gamma": gamma} | variant.stored | classifier
        best = variant.best_margin("headroom", found.upper + epsilon1, solve)
        yield best | {"gamma": gamma, "epsilon1": epsilon1, "matched": True}


def _largest_good_margin(
    program: KernelProgram, smallest: float, solve: Solve
) -> tuple[float, Bracket] | None:
    """Newton's method: by the dual bound, no γ above √(uᵀQu)/(Σu − ε) has a loss within ε.

    It comes from above, so it aims at an ε a little under GOOD.
    """
    u, epsilon = program.p, 0.998 * GOOD
    for _ in range(30):
        gamma = program.length(u) / float(u.sum() - epsilon)
        if gamma <= smallest:
            break
        (found,) = solve.hinge_curve(program, [gamma])
        if found.upper <= GOOD:
            return gamma, found
        u = found.u
    return None
