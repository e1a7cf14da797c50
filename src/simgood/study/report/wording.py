"""Numbers in words, for the report and the README."""

import pandas as pd

VERDICTS = ("holds", "sharpened", "corrected", "illustrated", "fails")
LEVEL = 0.01  # two learners whose errors differ by less than this, in the median, are level


def verdict_counts(claims: pd.DataFrame) -> str:
    counts = claims["verdict"].value_counts()
    plural = {"holds": "hold", "fails": "fail"}
    return ", ".join(f"{counts.get(name, 0)} {plural.get(name, name)}" for name in VERDICTS)


def span(values: "pd.Series[float]", form: str = ".1f") -> str:
    low, high = format(values.min(), form), format(values.max(), form)
    return low if low == high else f"{low} to {high}"


def points(difference: float) -> str:
    """A difference of two error rates, in percentage points."""
    return f"{100 * difference:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def span_and_median(values: "pd.Series[float]", form: str = ".1f") -> str:
    if len(values) < 3:
        return span(values, form)
    return f"{span(values, form)} (median {values.median():{form}})"


def paired_points(differences: "pd.Series[float]") -> str:
    if len(differences) == 1:
        return f"{points(differences.iloc[0])} percentage points"
    return (
        f"a median {points(differences.median())} percentage points (from "
        f"{points(differences.min())} to {points(differences.max())})"
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
