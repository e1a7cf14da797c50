"""The verdict's start: which candidate wins, and whether any beats chance, or why that is open."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from simgood.assessment.ranking import Ranking, rounded_up
from simgood.assessment.report.tables import USEFUL, is_like_chance, leaders, points_with_interval
from simgood.assessment.tables import Tables
from simgood.learning.intervals import ALPHA, SMALLEST_DIFFERENCE

NAMED_RIVALS = 3
FEW_GROUPS, FEW_ROWS = 15, 20


def who_wins(ranking: Ranking, tables: Tables) -> list[str]:
    summary, comparisons = tables.summary, tables.comparisons
    sentences = [_against_chance(ranking, summary)]
    if len(summary) == 1 or not summary["beats_chance"].any():
        return sentences
    of_the_best = comparisons[comparisons["better"] == summary["similarity"].iloc[0]]
    sentences += _against_rivals(ranking, summary, of_the_best.set_index("worse"))
    if len(useless := summary[is_like_chance(summary)]):
        sentences.append(f"No better than chance: {', '.join(useless['similarity'])}.")
    return sentences


def _against_chance(ranking: Ranking, summary: pd.DataFrame) -> str:
    best = summary.iloc[0]
    name, is_alone = best["similarity"], len(summary) == 1
    measured = (
        f"a balanced error of {best['balanced_error']:.1%} on held-out rows (between "
        f"{best['balanced_error_low']:.1%} and {best['balanced_error_high']:.1%}), where chance is "
        f"{100 * best['chance']:.3g}%"
    )
    if best["beats_chance"]:
        lead = "is better than chance for these labels" if is_alone else "ranks first"
        return (
            f"{name} {lead}, with {measured}. It gets {best['error']:.1%} of the rows wrong; "
            f"always guessing the largest class gets {best['majority_error']:.1%} wrong."
        )
    if is_like_chance(summary).all():
        subject = name if is_alone else f"The best candidate, {name},"
        return f"{subject} is no better than chance: it has {measured}."
    if is_like_chance(summary).iloc[0]:
        return f"No candidate is shown to beat chance. The best, {name}, has {measured}."
    subject = name if is_alone else f"the best candidate, {name},"
    reach = best["balanced_error_high"] - best["balanced_error"]
    gain = max(best["chance"] - best["balanced_error"], USEFUL)
    needed = rounded_up(len(ranking.scored) * max((1.4 * reach / gain) ** 2, 1.5))
    why = _why_unsure(ranking, needed, "would settle it", name)
    return f"These rows cannot tell whether {subject} beats chance: it has {measured}. {why}"


def _against_rivals(ranking: Ranking, summary: pd.DataFrame, by_rival: pd.DataFrame) -> list[str]:
    """With several inputs, the rivals are the best candidates of the others."""
    name, own_input = summary.iloc[0][["similarity", "input"]]
    tied = summary[summary["tied_with_best"]].iloc[1:]
    sentences = []
    if tied.empty:
        sentences.append(f"{name} is the sole winner: it beats every other candidate.")
    elif summary["input"].nunique() > 1 and set(tied["input"]) == {own_input}:
        sentences.append(f"{own_input} is the best input: {name} beats all that the others offer.")

    rivals = leaders(summary)["similarity"].tolist()[1 : 1 + NAMED_RIVALS]
    sentences += [_against(ranking, name, rival, by_rival.loc[rival].to_dict()) for rival in rivals]

    unnamed = summary[~summary["similarity"].isin([name, *rivals])]
    others = []
    if len(close := unnamed.loc[unnamed["tied_with_best"], "similarity"]):
        others.append(f"{name} is not shown to beat {', '.join(close)}.")
    if len(far := unnamed.loc[~unnamed["tied_with_best"], "similarity"]) and len(tied):
        others.append(f"{name} beats {', '.join(far)}.")
    if others:
        sentences.append(" ".join(others))
    return sentences


def _against(ranking: Ranking, name: str, rival: str, pair: Mapping[Any, Any]) -> str:
    lead = points_with_interval(pair["difference"], pair)
    if pair["p_value"] < ALPHA:
        return f"{name} beats {rival} by {lead}."
    aim = "would settle it"
    if pair["difference"] < SMALLEST_DIFFERENCE:
        aim = "would find a gap of one point"
    why = _why_unsure(ranking, int(pair["rows_needed"]), aim, name, rival)
    return f"These rows cannot tell {name} from {rival}. It leads by {lead}. {why}"


def _why_unsure(ranking: Ranking, needed: int, aim: str, *names: str) -> str:
    """The reason, and about how many rows would settle it if the true gap is as it seems."""
    scoring, rows = ranking.scoring(*names), len(ranking.scored)
    sizes, groups = np.bincount(scoring.codes), len(np.unique(scoring.groups))
    settle = f"about {needed:,} rows, where there are {rows:,}, {aim}."
    if groups < min(FEW_GROUPS, rows / 2):
        wanted = rounded_up(groups * needed / rows)
        if groups < 5:  # too few to estimate even their spread
            wanted = FEW_GROUPS
        return (
            f"The rows fall into only {groups} groups, whose rows may err together; about "
            f"{wanted:,} such groups {aim}."
        )
    if sizes.min() < min(FEW_ROWS, sizes.mean() / 2):
        return f"The smallest class has only {sizes.min()} rows; in the same proportions, {settle}"
    return f"There are too few rows to tell so small a gap; {settle}"
