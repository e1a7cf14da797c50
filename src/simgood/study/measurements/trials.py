"""The optima of the learning study, recomputed from the stored witnesses."""

from collections.abc import Iterator
from itertools import groupby

from simgood.core.types import Record
from simgood.study.case import Case
from simgood.study.premise import grid_losses
from simgood.study.trials.variants import Variant
from simgood.study.witnesses import confirmed_classifier, confirmed_margin


def trial_margins(case: Case, tol: float) -> Iterator[Record]:
    """One row for each best margin. `epsilon0` is the kernel loss that it starts from."""
    epsilon0 = _kernel_losses(case)
    solved = case.records("trials", role="best_margin")
    for name, group in groupby(solved, key=lambda record: record["variant"]):
        records = list(group)
        variant = Variant(case, name, records[0]["labels"])
        program = variant.as_similarity
        for record in records:
            found = confirmed_margin(program, record["epsilon"], record, case, "trials")
            row = {"experiment": record["experiment"], "variant": name}
            if record["experiment"] == "headroom":
                row |= {
                    "best_split": record["best_split"],
                    "kernel_margin": record["gamma"],
                    "epsilon0": epsilon0[name, record["gamma"]],
                    "epsilon1": record["epsilon1"],
                }
            row |= {"pi": variant.data.prior.max(), "allowed_loss": record["epsilon"]}
            yield row | found.columns("at_least", tol) | {"solver": record["solver"]}


def _kernel_losses(case: Case) -> dict[tuple[str, float], float]:
    """By variant and kernel margin. Those of the config's grid are confirmed with the duals."""
    losses = {("kernel", gamma): loss for gamma, loss in grid_losses(case).items()}
    for record in case.records("trials", role="classifier"):
        program = Variant(case, record["variant"], record["labels"]).as_kernel
        found = confirmed_classifier(program, record, case, "trials")
        losses[record["variant"], record["gamma"]] = found.upper
    return losses
