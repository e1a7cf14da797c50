"""An assessment's tables, formatted for the terminal and the page."""

import numpy as np
import pandas as pd

from simgood.assessment.report.measures import Measure, amount, measure_of, p_text, r2_text
from simgood.assessment.tables import is_of_numbers

LEARNERS = {
    "svm": "an SVM",
    "ridge": "ridge regression",
    "neighbours": "nearest neighbours",
    "landmarks": "the landmark learner",
    "vote": "the paper's vote",
}
SURENESS = [0, 0.5, 0.7, 0.9, 0.99, 1]  # the edges of the bins in the table of probabilities
SUSPECTS = 10
USEFUL = 0.1  # "no better than chance" needs an interval that rules out a gain of this size;
# for numbers, that is a share of the error of the mean


def leaders(summary: pd.DataFrame) -> pd.DataFrame:
    """Each input's best candidate and any combination; or with one input, all the candidates."""
    has_one_input = summary.loc[summary["input"] != "", "input"].nunique() == 1
    return summary if has_one_input else summary.drop_duplicates("input")


def useful_gain(summary: pd.DataFrame) -> float:
    return USEFUL * summary["chance"].iloc[0] if is_of_numbers(summary) else USEFUL


def is_like_chance(summary: pd.DataFrame) -> "pd.Series[bool]":
    low, _ = measure_of(summary).bounds(summary)
    rules_out_a_gain: pd.Series[bool] = low >= summary["chance"] - useful_gain(summary)
    return ~summary["beats_chance"] & rules_out_a_gain


def ranking_table(summary: pd.DataFrame) -> pd.DataFrame:
    is_settled = summary["beats_chance"] | is_like_chance(summary)
    beats = summary["beats_chance"].map(_yes_or_no).where(is_settled, "cannot tell")
    intervals = measure_of(summary).intervals(summary)
    if is_of_numbers(summary):
        measured = {
            "RMSE": summary["rmse"].map(amount),
            "95% interval": intervals,
            "R²": summary["r2"].map(r2_text),
            "Beats the mean": beats,
        }
    else:
        measured = {
            "Learner": summary["learner"],
            "Balanced error": summary["balanced_error"].map("{:.1%}".format),
            "95% interval": intervals,
            "Error": summary["error"].map("{:.1%}".format),
            "AUC": summary["auc"].map("{:.3f}".format),
            "Beats chance": beats,
        }
    named = {"Rank": summary["rank"].astype(str), "Similarity": summary["similarity"]}
    return pd.DataFrame(named | measured | {"Setting": summary["setting"]})


def search_table(summary: pd.DataFrame) -> pd.DataFrame:
    """The best for search comes first."""
    found = summary.dropna(subset="mean_average_precision")
    found = found.sort_values("mean_average_precision", ascending=False, kind="stable")
    return pd.DataFrame(
        {
            "For search": found["similarity"],
            "Mean average precision": found["mean_average_precision"].map("{:.3f}".format),
            "Precision at 1": found["precision_at_1"].map("{:.3f}".format),
            "Rank by error": found["rank"].astype(str),
        }
    )


def comparison_table(comparisons: pd.DataFrame, best: str, measure: Measure) -> pd.DataFrame:
    own = comparisons[comparisons["better"] == best]
    return pd.DataFrame(
        {
            "Against": own["worse"],
            f"Lead, {_in_units(measure)}": own["difference"].map(measure.gap),
            "95% interval": list(map(measure.gap_interval, own.to_dict("records"))),
            "p": own["p_value"].map(p_text),
            "Decision": [
                "beats it" if pd.isna(rows) else f"cannot tell; needs about {rows:,.0f} rows"
                for rows in own["rows_needed"]
            ],
        }
    )


def member_table(members: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Member": members["member"],
            "Usually as": members["similarity"],
            "Error without it": members["error_without"].map(measure.level),
            f"Adds, {_in_units(measure)}": members["adds"].map(measure.gap),
            "95% interval": list(map(measure.gap_interval, members.to_dict("records"))),
            "p": members["p_value"].map(p_text),
        }
    )


def _in_units(measure: Measure) -> str:
    return f"in {measure.unit.removeprefix('in ')}"


def miss_table(rows: pd.DataFrame, best: str) -> pd.DataFrame:
    """The rows whose numbers the best candidate misses by most."""
    own = rows[rows["similarity"] == best].nlargest(SUSPECTS, "error")
    columns = {"True": "label", "Predicted": "predicted", "Error": "error"}
    numbers = {title: own[column].map(amount) for title, column in columns.items()}
    return pd.DataFrame({"ID": own["id"]} | numbers)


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
