"""The paper's claims and this project's, each with a verdict computed from the tables."""

from importlib import import_module

import pandas as pd

from simgood.core.types import Record
from simgood.study import catalogue
from simgood.study.claims import Claim, Outcome, guarantees, remarks, searches
from simgood.study.report.mathematics import as_plain
from simgood.study.tables.rows import ALL_BUILT_IN, is_built_in

ORDER = """
    two_forms_of_the_margin no_duality_gap svm_hinge_loss weights_from_the_dual theorem2
    continuous_distributions hinge_bounds_violations theorem1 unweighted_definition
    improves_on_balcan_blum landmark_map margins_of_the_light_points margin_on_all_four_points
    section5_proves_theorem3 theorem3 theorem4 tight_within_sixteen two_points_distance
    two_points_square_root four_points_distance ambiguous_object cost_of_noise signed_weights
    signed_is_more_flexible signed_theorems sharp_hinge_bound sharp_violation_bound
    sharp_for_any_class_masses distance_guarantee distance_ceiling distance_ceiling_unequal
    no_transform_helps ambiguous_removed reasonable_points kernel_is_best square_root_fails
    one_minus_distance_fails guarantees_not_refuted
""".split()  # noqa: SIM905
"""The paper's claims in its own order, and then ours. Any other claim follows these."""

CLAIM_COLUMNS = [
    *("claim", "source", "stated", "measured", "verdict", "checks"),
    *("stated_marked", "measured_marked", "origin", "title", "correction"),
]
EVIDENCE = ["claim", "problem", "checks", "failed", "measured"]


def all_claims() -> list[Claim]:
    found: dict[str, Claim] = {}
    in_folders = map(import_module, catalogue.modules("claims").values())
    for module in [guarantees, remarks, searches, *in_folders]:
        for name, member in vars(module).items():
            if isinstance(member, Claim) and found.setdefault(name, member) is not member:
                raise ValueError(f"two claims are called {name}; one is in {module.__name__}")
    listed = [found.pop(name) for name in ORDER if name in found]
    return [*listed, *found.values()]


def judge(tables: dict[str, pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The claims, and the evidence for each: on the built-in problems, and on each of the user's.

    Any failed check fails its claim. Otherwise `measured` and `checks` are those of the built-in
    problems alone, so that a new data set leaves the row as it was. A claim that nothing tests has
    no row. The `_marked` columns have their mathematics between dollar signs.
    """
    claims, evidence = [], []
    for claim in all_claims():
        outcomes = _outcomes(claim, tables)
        if outcomes:
            claims.append(_verdict(claim, outcomes))
        for problem, outcome in outcomes.items():
            measured = as_plain(outcome.measured)
            evidence.append((claim.name, problem, len(outcome.passed), outcome.failures, measured))
    return pd.DataFrame(claims, columns=CLAIM_COLUMNS), pd.DataFrame(evidence, columns=EVIDENCE)


def _outcomes(claim: Claim, tables: dict[str, pd.DataFrame]) -> dict[str, Outcome]:
    """By problem. The built-in ones count as one, and come first."""
    if not all(name in tables and len(tables[name]) for name in claim.reads):
        return {}
    first, *others = (tables[name] for name in claim.reads)
    if claim.where:
        first = first.query(claim.where)
    owners = pd.Series(ALL_BUILT_IN, first.index)
    if "problem" in first:
        owners = first["problem"].mask(is_built_in(first), ALL_BUILT_IN)
    outcomes = {
        owner: claim.check(first[owners == owner], *others)
        for owner in sorted(set(owners), key=lambda owner: (owner != ALL_BUILT_IN, owner))
    }
    return {owner: outcome for owner, outcome in outcomes.items() if len(outcome.passed)}


def _verdict(claim: Claim, outcomes: dict[str, Outcome]) -> Record:
    """From the first problem with a failure, or else from the first of all."""
    problem, shown = max(outcomes.items(), key=lambda item: item[1].failures > 0)
    verdict, measured = shown.verdict, shown.measured
    if shown.failures:
        verdict = "fails"
        measured = f"{shown.failures} of {len(shown.passed)} checks fail on {problem}. {measured}"
    return {
        "claim": claim.name,
        "source": claim.source,
        "stated": as_plain(claim.stated),
        "measured": as_plain(measured),
        "verdict": verdict,
        "checks": len(shown.passed),
        "stated_marked": claim.stated,
        "measured_marked": measured,
        "origin": claim.origin,
        "title": claim.title,
        "correction": as_plain(claim.correction) if verdict == "corrected" else "",
    }
