"""A conjecture's verdict in words, and its counter-example as a table and as a config's entry."""

from fractions import Fraction

import numpy as np
import pandas as pd
import yaml

from simgood import verify
from simgood.core.types import Record
from simgood.study.report.wording import counted

MOST_WRITTEN_OUT = 16  # points of a kernel matrix in an entry
NAMES = {
    None: "the kernel itself",
    "identity": "the kernel, on points of unit length",
    "distance": "the distance, 1 − d/√2",
    "angle": "the angle",
    "gaussian": "a Gaussian of the distance",
    "square_root": "√K",
    "simgood.similarities.monotone:tanh": "tanh 2K",
    "simgood.similarities.monotone:one_minus_distance": "1 − d",
}


def similarity_name(row: Record) -> str:
    name = str(NAMES.get(row["transform"], row["transform"]))
    if row["definition"] == "balanced":
        return name
    return f"{name}, under the {row['definition']} definition"


def ratio_text(ratio: float) -> str:
    """With enough digits to show on which side of 1 it is."""
    if ratio == 0:
        return "0"
    digits = 4
    while float(f"{ratio:.{digits}g}") == 1 and digits < 9:
        digits += 1
    return f"{ratio:#.{digits}g}".rstrip(".")


def in_words(row: Record) -> str:
    place = f"at γ = {row['gamma']:g} and ε₁ = {row['epsilon1']:g}"
    ratio = f"{ratio_text(row['ratio'])} times the claimed margin"
    if row["verdict"] == "not refuted":
        return f"The closest of {counted(row['starts'], 'start')} has {ratio}, {place}."
    if row["ratio"] == 0:
        return f"An example has no margin at all, {place}."
    return f"The hardest example found has {ratio}, {place}."


def share_of_the_claim(certificate: Record) -> str:
    return ratio_text(float(Fraction(certificate["ceiling"]) / Fraction(certificate["claimed"])))


def points_table(certificate: Record) -> pd.DataFrame:
    table = {
        "Point": [f"({', '.join(point)})".replace("-", "−") for point in certificate["points"]],
        "Label": ["+" if label == "1" else "−" for label in certificate["labels"]],
        "Mass": certificate["masses"],
    }
    if has_copies(certificate):
        table["Copies"] = [f"{int(count):,}" for count in certificate["copies"]]
    return pd.DataFrame(table)


def has_copies(certificate: Record) -> bool:
    return set(certificate["copies"]) != {"1"}


def config_entry(name: str, certificate: Record) -> str:
    """A whole config, which solves the example as a problem."""
    labels = [int(label) for label in certificate["labels"]]
    data: Record = {"labels": labels, "masses": certificate["masses"]}
    similarities: list[Record] = [{"name": "given"}]
    problem_name = f"against_{name.removeprefix('paper.')}"[:60]
    results = f"results/{problem_name}"  # apart from the report that offers this config
    remarks = [f"The best margin goes to {results}/tables/best_margins.csv."]
    if certificate["transform"] is None:
        data = {"points": certificate["points"]} | data
        similarities = [{"name": "linear"}]
    elif sum(map(int, certificate["copies"])) <= MOST_WRITTEN_OUT:
        data = _kernel_of_the_copies(certificate)
        similarities.append({"name": "given", "transform": certificate["transform"]})
        if ".py:" in certificate["transform"]:
            remarks.append("It needs the file of your transform in the working folder.")
        if "width" in certificate:
            similarities[-1]["transform_width"] = float(Fraction(certificate["width"]))
    else:
        data = {"matrix": _merged_similarity(certificate)} | data
        remarks.append("The matrix is the transformed one. Each row stands for all its copies.")
    problem = {
        "name": problem_name,
        "data": data,
        "similarities": similarities,
        "definitions": [certificate["definition"]],
        "targets": [float(Fraction(certificate["epsilon1"]))],
    }
    entry = {"pathvars": {"results": results}, "studies": [], "problems": [problem]}
    text = yaml.safe_dump(
        entry, sort_keys=False, default_flow_style=None, allow_unicode=True, width=200
    )
    return "".join(f"# {remark}\n" for remark in remarks) + text


def _kernel_of_the_copies(certificate: Record) -> Record:
    counts = [int(count) for count in certificate["copies"]]
    listed = np.repeat(range(len(counts)), counts)
    K = [[certificate["inner_products"][i][j] for j in listed] for i in listed]
    for i, row in enumerate(K):
        row[i] = 1
    return {
        "matrix": [[int(k) if "/" not in str(k) else k for k in row] for row in K],
        "kernel": True,
        "labels": [int(certificate["labels"][i]) for i in listed],
        "masses": [str(Fraction(certificate["masses"][i]) / counts[i]) for i in listed],
    }


def _merged_similarity(certificate: Record) -> list[list[float]]:
    K = [[Fraction(k) for k in row] for row in certificate["inner_products"]]
    S = verify.similarity(certificate, K, [Fraction(count) for count in certificate["copies"]])
    return [[min(max(float(low), -1), 1) for low, _ in row] for row in S]
