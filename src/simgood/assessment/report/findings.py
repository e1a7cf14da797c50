"""The rest of the verdict, and what to do next, for a reader who has not read the paper."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simgood.assessment.options import Measuring
from simgood.assessment.report.measures import Measure, amount, measure_of
from simgood.assessment.report.tables import LEARNERS, calibration
from simgood.assessment.tables import Tables
from simgood.learning.intervals import ALPHA

FAR_OFF = 0.1  # between the mean probability of the predictions and the share that is right
HEAVY = 0.35  # of the squared error, in the worst hundredth of the rows; normal errors have 0.085
SEARCH = {"precision_at_1": "precision at 1", "mean_average_precision": "mean average precision"}


def findings(tables: Tables, options: Measuring) -> Iterator[str]:
    if tables.members is not None:
        measure = measure_of(tables.summary)
        yield " ".join(_what_it_adds(row, measure) for row in tables.members.to_dict("records"))
    if tables._is_of_numbers:
        yield from _of_numbers(tables)
    else:
        yield from _of_classes(tables, options)


def _of_numbers(tables: Tables) -> Iterator[str]:
    name = tables.summary["similarity"].iloc[0]
    errors = np.sort(tables.rows.loc[tables.rows["similarity"] == name, "error"])
    half, most = np.quantile(errors, [0.5, 0.9])
    yield f"{name} comes within {amount(half)} on half of the rows, and {amount(most)} on 90%."
    few = max(len(errors) // 100, 1)
    squares = (errors / (errors[-1] or 1)) ** 2
    if len(errors) >= 30 and squares[-few:].sum() > HEAVY * squares.sum():
        rows = "One row makes" if few == 1 else f"Just {few} rows make"
        yield (
            f"{rows} {squares[-few:].sum() / squares.sum():.0%} of the squared error, so the true "
            "RMSE may be above its interval. Check the largest errors in rows.csv. If the numbers "
            "span orders of magnitude, assess their logarithms."
        )


def _of_classes(tables: Tables, options: Measuring) -> Iterator[str]:
    summary, facts = tables.summary, tables.diagnosis.set_index("similarity")
    best = summary[summary["similarity"].isin(facts.index)].iloc[0]
    name, has_two_classes = best["similarity"], summary["positive"].notna().all()
    if summary["beats_chance"].any():
        yield from _for_search(summary)
    if summary["beats_chance"].iloc[0] and not has_two_classes:
        yield from _hardest_classes(tables.classes, summary["similarity"].iloc[0])
    if summary["beats_chance"].iloc[0]:
        yield from _against_the_vote(tables.learners, summary["similarity"].iloc[0])
        yield _probabilities(tables.rows, summary["similarity"].iloc[0])
    if best["beats_chance"] and facts["kernel"][name] and has_two_classes and options.curves:
        yield _as_a_kernel(name, tables.goodness[tables.goodness["similarity"] == name])
    if tables.baselines is not None:
        yield _baselines(tables.baselines)
    firsts = summary.drop_duplicates("input")["similarity"]
    for other, row in facts[~facts["kernel"] & facts.index.isin(firsts)].iterrows():
        yield _no_kernel(f"{other} ({row['setting']})" if row["setting"] else str(other), row)
    conflicts = int(facts["conflicting_objects"][name])
    if conflicts and options.definition != "signed" and (options.curves or options.ranks_by_vote):
        yield (
            f"{conflicts} objects occur with more than one label. In the vote each has one weight, "
            "which works against itself; --definition signed avoids that, but need not lower the "
            "error."
        )


def next_steps(tables: Tables, options: Measuring, has_groups: bool) -> Iterator[str]:
    """Only what has not been done already."""
    summary, rows = tables.summary, tables.rows
    best = summary.iloc[0]
    if not summary["beats_chance"].any():
        yield "Check in the notes that the labels and the data were read and matched as you meant."
        yield "Try another representation or --similarity, or add rows."
        return
    if tables._is_of_numbers:
        yield "Check the numbers of the rows with the largest errors in rows.csv."
    elif (rows.loc[rows["similarity"] == best["similarity"], "margin"] < 0).any():
        yield "Check the labels of the rows with the lowest margins in rows.csv."
    if summary["input"].nunique() > 1 and not options.combine:
        yield "Add --combine to learn whether the inputs are better together."
    if options.ranks_by_vote:
        yield "Leave out --learner vote to learn whether an SVM or ridge would do better."
    if not has_groups:
        yield "If rows share a source, such as a patient or a site, name it with --groups."


def _for_search(summary: pd.DataFrame) -> Iterator[str]:
    """The pick's two measures, and whether they order the candidates as the error does."""
    pick = summary.iloc[0]
    if pd.isna(pick["precision_at_1"]):
        return
    own = " and ".join(f"a {words} of {pick[column]:.3f}" for column, words in SEARCH.items())
    sentence = f"Used to find rows of the same class, {pick['similarity']} has {own}."
    leads = []
    for column, words in SEARCH.items():
        best = summary.iloc[int(summary[column].round(3).argmax())]
        if best["similarity"] != pick["similarity"]:
            leads.append(f"{best['similarity']} has the best {words}, {best[column]:.3f}")
    if leads:
        yield (
            f"Search orders the candidates differently from the error: {', and '.join(leads)}. "
            f"{sentence} These estimates have no test, so a small lead may be luck."
        )
    elif _is_reordered(summary):
        yield f"{sentence} None does better, but search orders the others differently."
    elif len(summary) > 1:
        yield f"{sentence} Search orders the candidates as the error does."
    else:
        yield sentence


def _is_reordered(summary: pd.DataFrame) -> bool:
    """Whether some candidate has a lower error than another, and is worse at search."""
    errors = summary["balanced_error"].to_numpy()
    found = summary[list(SEARCH)].round(3).to_numpy()
    is_worse_at_search = (found[:, None] < found).any(axis=2)
    return bool(np.any((errors[:, None] < errors) & is_worse_at_search))


def _what_it_adds(member: Mapping[Any, Any], measure: Measure) -> str:
    evidence = measure.gap_with_interval(member["adds"], member)
    if member["p_value"] < ALPHA:
        effect = "adds to" if member["adds"] > 0 else "harms"
    else:
        effect = "is not shown to add to"
    return (
        f"{member['member']} {effect} the combination: without it, the error changes by {evidence}."
    )


def _against_the_vote(learners: pd.DataFrame, name: str) -> Iterator[str]:
    own = learners[learners["similarity"] == name].to_dict("records")
    if len(own) == 2:
        kept, vote = own
        yield (
            "Used as a plain similarity, in a weighted vote of the training rows (the paper's "
            f"classifier), {name} has a balanced error of {vote['balanced_error']:.1%}, against "
            f"{kept['balanced_error']:.1%} with {LEARNERS[kept['learner']]}."
        )


def _probabilities(rows: pd.DataFrame, name: str) -> str:
    table = calibration(rows, name)
    said, right = (np.average(table[key], weights=table["mass"]) for key in ("said", "right"))
    sentence = (
        f"The probabilities assume equally common classes. On held-out rows, they were {said:.0%} "
        f"on average for the predicted class, and {right:.0%} of those predictions were right."
    )
    if abs(said - right) > FAR_OFF:
        sentence += " That is far off, so use them only to order the rows."
    return sentence


def _hardest_classes(classes: pd.DataFrame, name: str) -> Iterator[str]:
    own = classes[(classes["similarity"] == name) & (classes["error"] > 0)]
    worst = [
        f"{row['label']} ({row['error']:.0%} wrong, most often as {row['confused_with']})"
        for row in own.nlargest(3, "error").to_dict("records")
    ]
    if worst:
        yield f"The hardest classes for {name}: {'; '.join(worst)}."


def _no_kernel(name: str, facts: "pd.Series[float]") -> str:
    faults = []
    if facts["asymmetry"] > 1e-9:
        faults.append(f"differs from its transpose by up to {facts['asymmetry']:.2g}")
    if count := facts["negative_eigenvalues"]:
        faults.append(f"has negative eigenvalues ({count}, or {facts['negative_share']:.1%})")
    return (
        f"{name} {' and '.join(faults) or 'is indefinite'}, so it is not a kernel and no kernel "
        "margin exists. It needs no --repair: every learner here takes it."
    )


def _baselines(baselines: pd.DataFrame) -> str:
    ranked = baselines.sort_values("balanced_error", kind="stable")
    ours, theirs = (
        ranked[(ranked["method"] == "landmarks") == is_ours].iloc[0] for is_ours in (True, False)
    )
    count = ours["enough_landmarks"]
    more = f"more than about {count} landmarks do not help"
    if count == ours["most_landmarks"]:
        more = f"it was still improving at the {count} landmarks tried"
    return (
        f"A classifier built on landmarks does best with {ours['similarity']}: a balanced error of "
        f"{ours['balanced_error']:.1%}, and {more}. The best baseline is "
        f"{theirs['method'].replace('_', ' with ')} on {theirs['similarity']}, at "
        f"{theirs['balanced_error']:.1%}. Each is the best of several, and so a little optimistic. "
        "Baselines are never ranked or saved; --learner does that."
    )


def _as_a_kernel(name: str, goodness: pd.DataFrame) -> str:
    """Compare the two in-sample curves where they have the same loss."""
    own = goodness[goodness["split"] == "in_sample"].sort_values("margin")
    kernel, plain = (own[own["view"] == view] for view in ("kernel", "similarity"))
    if kernel.empty:
        return f"{name} is a valid kernel on the landmarks."
    low, high = (
        max(kernel["value"].min(), plain["value"].min()),
        min(kernel["value"].max(), plain["value"].max()),
    )
    if high - low < 0.01:
        return f"{name} is a valid kernel, so a kernel SVM can use it too."
    loss = float(np.clip(0.25, low + (high - low) / 4, high))
    as_kernel, as_plain = (
        np.exp(np.interp(loss, c["value"], np.log(c["margin"]))) for c in (kernel, plain)
    )
    return (
        f"{name} is a valid kernel. For a hinge loss of {loss:.2f} on this sample, it has a margin "
        f"of about {as_kernel:.2g} as a kernel and {as_plain:.2g} as a plain similarity. The "
        "theory's bound on the examples needed grows as 1/margin², though the cost in practice is "
        "often far less."
    )
