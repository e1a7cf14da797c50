"""The result in plain sentences, for a reader who has not read the paper."""

import numpy as np
import pandas as pd

WIDE = 0.15  # an interval that reaches this far below chance cannot rule out a useful similarity


def verdict(
    summary: pd.DataFrame,
    goodness: pd.DataFrame,
    diagnosis: pd.DataFrame,
    baselines: pd.DataFrame | None,
    definition: str,
) -> list[str]:
    facts = diagnosis.set_index("similarity")
    best = summary.iloc[0]
    sentences = _ranking(summary)
    name = best["similarity"]
    if best["beats_chance"] and facts["kernel"][name]:
        sentences.append(_as_a_kernel(name, goodness[goodness["similarity"] == name]))
    if baselines is not None:
        sentences.append(_learners(baselines))
    sentences += [_no_kernel(str(other), row) for other, row in facts[~facts["kernel"]].iterrows()]
    conflicts = int(facts["conflicting_objects"][name])
    if conflicts and definition != "signed":
        sentences.append(
            f"{conflicts} objects occur with both labels. Each has one weight, which then works "
            "against itself; --definition signed avoids that, and is recommended."
        )
    return sentences


def _no_kernel(name: str, facts: "pd.Series[float]") -> str:
    faults = []
    if facts["asymmetry"] > 1e-9:
        faults.append(f"differs from its transpose by up to {facts['asymmetry']:.2g}")
    if count := facts["negative_eigenvalues"]:
        faults.append(f"has negative eigenvalues ({count}, or {facts['negative_share']:.1%})")
    return (
        f"{name} {' and '.join(faults) or 'is indefinite'}, so it is not a kernel and no kernel "
        "margin exists. It was measured as it is, which needs no repair."
    )


def _ranking(summary: pd.DataFrame) -> list[str]:
    best, others = summary.iloc[0], summary.iloc[1:]
    measured = (
        f"a balanced error of {best['balanced_error']:.1%} on held-out rows (between "
        f"{best['balanced_error_low']:.1%} and {best['balanced_error_high']:.1%}), where chance "
        "is 50%"
    )
    if not summary["beats_chance"].any():
        subject = (
            "The best candidate, " + best["similarity"] + "," if len(others) else best["similarity"]
        )
        sentences = [
            f"{subject} is no better than chance, as far as these rows show: it has {measured}."
        ]
        if best["balanced_error_low"] < 0.5 - WIDE:
            sentences.append("There are too few rows to tell whether it would be useful with more.")
        return sentences
    lead = "ranks first, with" if len(others) else "is better than chance for these labels, with"
    sentences = [
        f"{best['similarity']} {lead} {measured}.",
        f"It gets {best['error']:.1%} of the rows wrong; always guessing the larger class gets "
        f"{best['majority_error']:.1%} wrong.",
    ]
    for wording, rows in [
        ("These rows cannot tell it apart from {}.", others[others["tied_with_best"]]),
        ("It is clearly better than {}.", others[~others["tied_with_best"]]),
        (
            "No better than chance, as far as these rows show: {}.",
            summary[~summary["beats_chance"]],
        ),
    ]:
        if len(rows):
            sentences.append(wording.format(", ".join(rows["similarity"])))
    return sentences


def _learners(baselines: pd.DataFrame) -> str:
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
        f"{theirs['balanced_error']:.1%}. Each is the best of several, and so a little optimistic."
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
        "often far less; --baselines measures it."
    )
