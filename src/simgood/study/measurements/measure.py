"""Every reported number, recomputed from the stored matrix, duals and weights.

No value that a solver reported is carried over, so a damaged or wrong witness shows here. The one
exception is the upper bound on a margin in violations, which rests on a whole search.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from simgood.core.types import EPS, AnyDefinition, Record, Vector
from simgood.solvers.programs import Bracket, KernelProgram, hinge_loss
from simgood.study.case import Case
from simgood.study.measurements.identities import identities
from simgood.study.measurements.noise import noise_rows
from simgood.study.measurements.reasonable import reasonable_rows
from simgood.study.measurements.transforms import transform_rows
from simgood.study.measurements.trials import trial_margins
from simgood.study.witnesses import confirm, confirmed_classifier, kernel_program, object_weights
from simgood.theory import formulas, proofs
from simgood.theory.definitions import in_box, margin_program, margins_of
from simgood.theory.violations import kept_margin, violation_rate


def measure(case: Case, tol: float) -> list[Record]:
    """Rows of all the tables, each marked with the name of its own."""
    on = Measurements(case, tol)
    data = case.distribution
    about = {"parameters": case.parameters, "size": len(data.y), "consistent": data.consistent}
    about["setting"] = case.stored["matrices"][0].get("setting", "")
    tables = {
        "case": [about],
        "kernel_losses": on.kernel_losses,
        "duals": on.duals(),
        "path_weights": on.path_weights(),
        "proofs": on.proofs(),
        "identities": identities(case),
        "trial_margins": trial_margins(case, tol),
        "transforms": transform_rows(case, tol),
        "reasonable": reasonable_rows(case, tol),
        "ambiguous_removed": noise_rows(case, on.beta0),
    }
    rows = [{"table": name} | row for name, table in tables.items() for row in table]
    for definition in dict.fromkeys(r["definition"] for r in case.records("best_weights")):
        rows += on.best_weights(definition)
    return rows


class Measurements:
    def __init__(self, case: Case, tol: float) -> None:
        self.case, self.data, self.tol = case, case.distribution, tol

    @cached_property
    def program(self) -> KernelProgram:
        return kernel_program(self.case.matrix, self.data)

    @cached_property
    def kernel_losses(self) -> list[Record]:
        """Definition 2 at each kernel margin, and the violation rate of the same classifier."""
        rows = []
        for r in self.case.records("duals", role="classifier"):
            gamma = r["gamma"]
            found = confirmed_classifier(self.program, r, self.case, "duals")
            violations = violation_rate(self.beta0[gamma], self.data.p, gamma)
            row = {"margin": gamma} | self._bracket(found, "at_most")
            rows.append(row | {"violations": violations, "solver": r["solver"]})
        return rows

    def duals(self) -> Iterator[Record]:
        """Each α: whether it is feasible, and the gap between (4) at α and (3) at its β.

        Where the masses are the problem's own, the loss of that β stands beside its bound (7).
        """
        for dual in self.case.records("duals"):
            if "alpha" in dual:
                alpha, C, masses = dual["alpha"], dual["C"], dual["masses"]
                found = replace(self.program, p=masses).svm(C, alpha)
                own_masses = np.array_equal(masses, self.data.p)
                svm_margins = self.program.margins(self.data.y * alpha)
                yield {
                    "role": dual["role"],
                    "kernel_margin": dual.get("kernel_margin"),
                    "epsilon1": dual.get("epsilon1"),
                    "C": C,
                    "lower": found.lower,
                    "upper": found.upper,
                    "gap": found.gap,
                    "allowed_gap": self.tol + EPS * alpha.sum(),
                    "feasible": bool(np.all((alpha >= 0) & (alpha <= C * masses))),
                    "solver": dual["solver"],
                    "svm_loss": hinge_loss(svm_margins, masses, 1),
                    "loss_bound": self._loss_bound(C) if own_masses else None,
                }

    def path_weights(self) -> Iterator[Record]:
        """(7) to (10) along the SVM path: the weights (8) at the similarity margin 1/C."""
        for record in self.case.records("proof_weights", role="path"):
            dual, definition = self.case.stored["duals"][record["dual"]], record["definition"]
            C, w = dual["C"], record["weights"]
            svm_margins = self.program.margins(self.data.y * dual["alpha"])
            margins = margins_of(self.case.matrix, self.data, definition, w)
            pi = proofs.weight_ceiling(self.data, definition)
            premises = [(row["margin"], row["value"]) for row in self.kernel_losses]
            sharp = min(e + 1 / C / formulas.sharp_hinge(g, 1, pi) for g, e in premises)
            most_weight = self.data.prior if definition == "balanced" else 1
            yield {
                "definition": definition,
                "applies": proofs.theorems_apply(self.data, definition),
                "C": C,
                "margin": 1 / C,
                "svm_loss": hinge_loss(svm_margins, self.data.p, 1),
                "loss": hinge_loss(margins, self.data.p, 1 / C),
                "guarantee": self._loss_bound(C),
                "sharp_guarantee": sharp,
                "weight_share": np.max(np.abs(w) / most_weight),
                "margin_mismatch": np.abs(margins - svm_margins / C).max(),
            }

    def proofs(self) -> Iterator[Record]:
        """Each theorem's promise beside what its weights achieve."""
        for record in self.case.records("proof_weights"):
            if (name := record["role"]) in proofs.PROOFS:
                dual, definition = self.case.stored["duals"][record["dual"]], record["definition"]
                gamma, epsilon1, w = dual["kernel_margin"], dual["epsilon1"], record["weights"]
                premise = proofs.PROOFS[name](self.beta0[gamma], self.data.p, gamma, epsilon1)
                pi = proofs.weight_ceiling(self.data, definition)
                margin = proofs.promised_margin(name, premise.gamma, premise.epsilon0, epsilon1, pi)
                margins = margins_of(self.case.matrix, self.data, definition, w)
                yield {
                    "proof": name,
                    "definition": definition,
                    "applies": proofs.theorems_apply(self.data, definition),
                    "consistent": self.data.consistent,
                    "minority_mass": self.data.prior.min(),
                    "kernel_margin": gamma,
                    "epsilon0": premise.epsilon0,
                    "epsilon1": epsilon1,
                    "margin": margin,
                    "promised": premise.epsilon0 + epsilon1,
                    "achieved": proofs.loss_at(premise.loss, margins, self.data.p, margin),
                    "feasible": in_box(w, definition),
                }

    def best_weights(self, definition: AnyDefinition) -> Iterator[Record]:
        """The brackets of Definitions 3 and 4."""
        columns = self.case.references
        records = self.case.records("best_weights", definition=definition)
        tau = records[0].get("tau")
        program = margin_program(self.case.matrix, self.data, definition, columns, tau)
        for r in records:
            w = object_weights(r, columns)
            if r["role"] == "curve":
                found = program.hinge(r["margin"], w, r["u"])
                row = {"table": "similarity_losses", "definition": definition}
                row |= {"margin": r["margin"]} | self._bracket(found, "at_most")
            else:
                found = program.best_margin(r["epsilon"], w, r["u"])
                if r["loss"] == "violation":
                    value = kept_margin(program.margins(found.witness), self.data.p, r["epsilon"])
                    upper = max(r["upper"], value)
                    found = Bracket(value, upper, w, r["u"], upper, r["round_off"])
                row = {"table": "best_margins", "definition": definition, "target": r["target"]}
                row |= {"loss": r["loss"], "allowed_loss": r["epsilon"]}
                row |= self._bracket(found, "at_least")
            confirm(found, program.margins(w), r, self.case, "best_weights")
            yield row | {key: r[key] for key in ("solver", "tau") if key in r}

    def _loss_bound(self, C: float) -> float:
        """(7), from the point of the kernel's curve that makes it tightest."""
        return min(formulas.svm_hinge_loss(r["margin"], r["value"], C) for r in self.kernel_losses)

    @cached_property
    def beta0(self) -> dict[float, Vector]:
        """The margins of the kernel classifier that each proof starts from."""
        return {
            r["gamma"]: self.program.margins(self.program.in_ball(r["coefficients"]))
            for r in self.case.records("duals", role="classifier")
        }

    def _bracket(self, found: Bracket, side: str) -> Record:
        columns = found.columns(side, self.tol)
        if self.case.sampled:
            columns["basis"] = "estimate"
        return columns
