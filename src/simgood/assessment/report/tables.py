"""An assessment's tables, formatted for the terminal and the page."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

LEARNERS = {
    "svm": "an SVM",
    "ridge": "ridge regression",
    "neighbours": "nearest neighbours",
    "landmarks": "the landmark learner",
    "vote": "the paper's vote",
}
SURENESS = [0, 0.5, 0.7, 0.9, 0.99, 1]  # the edges of the bins in the table of probabilities
SUSPECTS = 10
USEFUL = 0.1  # "no better than chance" needs an interval that rules out a gain of this size


def leaders(summary: pd.DataFrame) -> pd.DataFrame:
    """Each input's best candidate and any combination; or with one input, all the candidates."""
    has_one_input = summary.loc[summary["input"] != "", "input"].nunique() == 1
    return summary if has_one_input else summary.drop_duplicates("input")


def is_like_chance(summary: pd.DataFrame) -> "pd.Series[bool]":
    return ~summary["beats_chance"] & (summary["balanced_error_low"] >= summary["chance"] - USEFUL)


def points(difference: float) -> str:
    return f"{100 * difference:z.1f}".replace("-", "−")


def p_text(p_value: float) -> str:
    if p_value < 0.001:
        return "< 0.001"
    return f"{p_value:.3f}" if p_value < 0.1 else f"{p_value:.2f}"


def points_with_interval(difference: float, row: Mapping[Any, Any]) -> str:
    p = p_text(row["p_value"])
    if not p.startswith("<"):
        p = f"= {p}"
    interval = f"{points(row['low'])} to {points(row['high'])}"
    return f"{points(difference)} points (95% interval {interval}, p {p})"


def ranking_table(summary: pd.DataFrame) -> pd.DataFrame:
    intervals = zip(summary["balanced_error_low"], summary["balanced_error_high"], strict=True)
    is_settled = summary["beats_chance"] | is_like_chance(summary)
    return pd.DataFrame(
        {
            "Rank": summary["rank"].astype(str),
            "Similarity": summary["similarity"],
            "Learner": summary["learner"],
            "Balanced error": summary["balanced_error"].map("{:.1%}".format),
            "95% interval": [f"{low:.1%} to {high:.1%}" for low, high in intervals],
            "Error": summary["error"].map("{:.1%}".format),
            "AUC": summary["auc"].map("{:.3f}".format),
            "Beats chance": summary["beats_chance"]
            .map(_yes_or_no)
            .where(is_settled, "cannot tell"),
            "Setting": summary["setting"],
        }
    )


def comparison_table(comparisons: pd.DataFrame, best: str) -> pd.DataFrame:
    own = comparisons[comparisons["better"] == best]
    return pd.DataFrame(
        {
            "Against": own["worse"],
            "Lead, in points": own["difference"].map(points),
            "95% interval": _intervals(own),
            "p": own["p_value"].map(p_text),
            "Decision": [
                "beats it" if pd.isna(rows) else f"cannot tell; needs about {rows:,.0f} rows"
                for rows in own["rows_needed"]
            ],
        }
    )


def member_table(members: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Member": members["member"],
            "Usually as": members["similarity"],
            "Error without it": members["error_without"].map("{:.1%}".format),
            "Adds, in points": members["adds"].map(points),
            "95% interval": _intervals(members),
            "p": members["p_value"].map(p_text),
        }
    )


def class_table(classes: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The errors of these candidates, with the class that is hardest for the first on top."""
    own = {name: classes[classes["similarity"] == name].set_index("label") for name in names}
    first = own[names[0]].sort_values("error", ascending=False, kind="stable")
    columns = {"Rows": first["rows"].astype(str)}
    columns |= {f"Error of {name}": own[name]["error"].map("{:.0%}".format) for name in names}
    columns[f"{names[0]} takes it for"] = first["confused_with"].fillna("–")
    return pd.DataFrame(columns, index=first.index).reset_index(names="Class")


def suspect_table(rows: pd.DataFrame, best: str) -> pd.DataFrame:
    """The rows that the best candidate gets wrong most clearly."""
    count = rows["similarity"].nunique()
    own = rows[rows["similarity"] == best].reset_index(drop=True)
    own["agreed"] = (rows["margin"].to_numpy() < 0).reshape(count, -1).sum(axis=0)
    own = own[own["margin"] < 0].nsmallest(SUSPECTS, "margin")
    return pd.DataFrame(
        {
            "ID": own["id"],
            "Label": own["label"],
            "Predicted": own["predicted"],
            "Margin": [f"{margin:.2f}".replace("-", "−") for margin in own["margin"]],
            "Candidates that get it wrong": [f"{agreed} of {count}" for agreed in own["agreed"]],
        }
    )


def calibration(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """By bin of probability: the rows, the mean probability, and the share that is right.

    Each class has the same mass in all, as the probabilities assume.
    """
    own = rows[rows["similarity"] == name]
    mass = 1 / own.groupby("label")["label"].transform("size")
    is_right = own["predicted"] == own["label"]
    sums = {"rows": 1, "mass": mass, "said": mass * own["probability"], "right": mass * is_right}
    bins = np.digitize(own["probability"], SURENESS[1:-1])
    table = pd.DataFrame(sums).groupby(bins).sum()
    return table.assign(said=table["said"] / table["mass"], right=table["right"] / table["mass"])


def calibration_table(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    table = calibration(rows, name)
    return pd.DataFrame(
        {
            "Probability": [f"{SURENESS[i]:.0%} to {SURENESS[i + 1]:.0%}" for i in table.index],
            "Rows": table["rows"].astype(str),
            "Mean probability": table["said"].map("{:.1%}".format),
            "Right": table["right"].map("{:.1%}".format),
        }
    )


def _intervals(table: pd.DataFrame) -> list[str]:
    return [f"{points(a)} to {points(b)}" for a, b in zip(table["low"], table["high"], strict=True)]


def diagnosis_table(diagnosis: pd.DataFrame) -> pd.DataFrame:
    negatives = zip(diagnosis["negative_eigenvalues"], diagnosis["negative_share"], strict=True)
    ranges = zip(diagnosis["minimum"], diagnosis["maximum"], strict=True)
    table = pd.DataFrame(
        {
            "Similarity": diagnosis["similarity"],
            "Kernel": diagnosis["kernel"].map(_yes_or_no),
            "Symmetric": [f"off by {a:.2g}" if a > 1e-9 else "yes" for a in diagnosis["asymmetry"]],
            "Negative eigenvalues": [f"{count} ({share:.1%})" for count, share in negatives],
            "Range": [f"{low:z.3g} to {high:z.3g}".replace("-", "−") for low, high in ranges],
            "Duplicate rows": diagnosis["duplicate_rows"].astype(str),
            "Objects with two labels": diagnosis["conflicting_objects"].astype(str),
            "Positive class": diagnosis["positive_mass"].map("{:.0%}".format),
            "Alignment": [f"{a:z.3f}".replace("-", "−") for a in diagnosis["alignment"]],
        }
    )
    if diagnosis["positive_mass"].isna().all():
        return table.drop(columns="Positive class")
    return table


def baseline_table(baselines: pd.DataFrame) -> pd.DataFrame:
    """One row a similarity, with the balanced error of each method that applies to it."""
    names = {"landmarks": "Landmark learner", "svm": "Kernel SVM", "svm_clip": "SVM, clipped"}
    names |= {"svm_flip": "SVM, flipped", "neighbours": "Neighbours"}
    table = baselines.query("method == 'landmarks'").set_index("similarity")["enough_landmarks"]
    shown = table.astype(str).to_frame("Landmarks needed")
    for method, title in names.items():
        if len(rows := baselines[baselines["method"] == method].set_index("similarity")):
            shown[title] = rows["balanced_error"].map("{:.1%}".format)
    return shown.fillna("–").reset_index(names="Similarity")


def _yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"
