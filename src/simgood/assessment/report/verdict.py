"""The answer in two or three sentences, and then the evidence on which candidate wins."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from simgood.assessment.ranking import Ranking, rounded_up
from simgood.assessment.report.measures import amount, measure_of, r2_text
from simgood.assessment.report.tables import LEARNERS, USEFUL, is_like_chance, leaders, useful_gain
from simgood.assessment.tables import Tables, is_of_numbers
from simgood.core.target import ClassTarget
from simgood.learning.intervals import ALPHA, SMALLEST_DIFFERENCE
from simgood.readers.sample import Sample

NAMED_RIVALS = 3
FEW_GROUPS, FEW_ROWS = 15, 20


def answer(ranking: Ranking, summary: pd.DataFrame) -> list[str]:
    """What was predicted, the pick with its error, and who ties with it."""
    best, task = summary.iloc[0], _task(ranking.sample)
    if not best["beats_chance"]:
        return [_short_of_chance(ranking, summary, task)]
    pick = f"{best['similarity']} with {LEARNERS[best['learner']]}"
    error = f"It has {_measured(summary)}."
    if len(summary) == 1:
        return [f"For {task}, {pick} is better than {_chance(summary)}.", error]
    return [f"For {task}, the pick is {pick}.", error, _ties(summary)]


def evidence(ranking: Ranking, tables: Tables) -> list[str]:
    summary, comparisons, best = tables.summary, tables.comparisons, tables.summary.iloc[0]
    sentences = []
    if best["beats_chance"] and not is_of_numbers(summary):
        sentences.append(
            f"{best['similarity']} gets {best['error']:.1%} of the rows wrong; always guessing the "
            f"largest class gets {best['majority_error']:.1%} wrong."
        )
    if len(summary) == 1 or not summary["beats_chance"].any():
        return sentences
    of_the_best = comparisons[comparisons["better"] == best["similarity"]]
    sentences += _against_rivals(ranking, summary, of_the_best.set_index("worse"))
    if len(useless := summary[is_like_chance(summary)]):
        sentences.append(f"No better than {_chance(summary)}: {', '.join(useless['similarity'])}.")
    return sentences


def _task(sample: Sample) -> str:
    """The label is named if it is a column of the data, and has a title."""
    target, encoding = sample.target, sample.views[0].encoding
    title = encoding.layout.roles.get("label") if encoding.has_names else None
    column = f" (the column {title})" if title else ""
    if not isinstance(target, ClassTarget):
        return f"predicting a number{column}"
    classes = target.classes
    if len(classes) == 2:
        task = f"telling {classes[1]} from {classes[0]}{column}"
    else:
        task = f"telling {len(classes)} classes apart{column}"
    if 0 < (tested := target.classes_among(np.flatnonzero(sample.is_test))) < len(classes):
        task += f", with {tested} of them among the test rows"
    return task


def _chance(summary: pd.DataFrame) -> str:
    return "guessing the mean" if is_of_numbers(summary) else "chance"


def _measured(summary: pd.DataFrame) -> str:
    best, measure = summary.iloc[0], measure_of(summary)
    low, high = map(measure.level, measure.bounds(best))
    error = f"{measure.level(best[measure.column])} on held-out rows (between {low} and {high})"
    if not is_of_numbers(summary):
        return f"a balanced error of {error}, where chance is {100 * best['chance']:.3g}%"
    chance = amount(best["chance"])
    text = f"a root mean square error (RMSE) of {error}, where guessing the mean has {chance}"
    if np.isnan(best["r2"]):
        return text
    return f"{text}. Its R² is {r2_text(best['r2'])}"


def _ties(summary: pd.DataFrame) -> str:
    """With several inputs, the choice is between those."""
    tied, own_input = summary[summary["tied_with_best"]], summary["input"].iloc[0]
    if len(tied) == 1:
        return "It is the sole winner: it beats every other candidate."
    if summary["input"].nunique() > 1 and set(tied["input"]) == {own_input}:
        return f"{own_input} is the best input: this beats all that the others offer."
    names = leaders(summary).query("tied_with_best")["similarity"].tolist()[1:]
    listed = in_words(names, NAMED_RIVALS)
    errors = tied[measure_of(summary).column]
    if errors.max() - errors.min() > USEFUL * summary["chance"].iloc[0]:
        return (
            f"These rows are too few to prove its lead over {listed}, but it is the safest choice."
        )
    return f"It ties with {listed} on these rows, so take whichever is cheapest for you."


def in_words(names: list[str], most: int) -> str:
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _short_of_chance(ranking: Ranking, summary: pd.DataFrame, task: str) -> str:
    best, measure, chance = summary.iloc[0], measure_of(summary), _chance(summary)
    name, measured = best["similarity"], _measured(summary)
    subject = name if len(summary) == 1 else f"the best candidate, {name},"
    if is_like_chance(summary).all():
        return f"For {task}, {subject} is no better than {chance}. It has {measured}."
    if is_like_chance(summary).iloc[0]:
        return (
            f"For {task}, no candidate is shown to beat {chance}. The best, {name}, has {measured}."
        )
    (low, high), error = measure.bounds(best), best[measure.column]
    reach = error - low if is_of_numbers(summary) else high - error
    gain = max(best["chance"] - error, useful_gain(summary))
    needed = rounded_up(len(ranking.scored) * max((1.4 * reach / gain) ** 2, 1.5))
    why = _why_unsure(ranking, needed, "would settle it", name)
    return (
        f"These rows cannot tell whether {subject} beats {chance} at {task}. It has {measured}. "
        f"{why}"
    )


def _against_rivals(ranking: Ranking, summary: pd.DataFrame, by_rival: pd.DataFrame) -> list[str]:
    """With several inputs, the rivals are the best candidates of the others."""
    name = summary["similarity"].iloc[0]
    rivals = leaders(summary)["similarity"].tolist()[1 : 1 + NAMED_RIVALS]
    sentences = [_against(ranking, summary, each, by_rival.loc[each].to_dict()) for each in rivals]

    unnamed = summary[~summary["similarity"].isin([name, *rivals])]
    others = []
    if len(close := unnamed.loc[unnamed["tied_with_best"], "similarity"]):
        others.append(f"{name} is not shown to beat {', '.join(close)}.")
    is_sole_winner = summary["tied_with_best"].sum() == 1
    if len(far := unnamed.loc[~unnamed["tied_with_best"], "similarity"]) and not is_sole_winner:
        others.append(f"{name} beats {', '.join(far)}.")
    if others:
        sentences.append(" ".join(others))
    return sentences


def _against(ranking: Ranking, summary: pd.DataFrame, rival: str, pair: Mapping[Any, Any]) -> str:
    name, measure = summary["similarity"].iloc[0], measure_of(summary)
    lead = measure.gap_with_interval(pair["difference"], pair)
    if pair["p_value"] < ALPHA:
        return f"{name} beats {rival} by {lead}."
    aim = "would settle it"
    unit = ranking.errors[name] if is_of_numbers(summary) else 1
    if pair["difference"] < SMALLEST_DIFFERENCE * unit:
        aim = f"would find a gap of {measure.smallest}"
    why = _why_unsure(ranking, int(pair["rows_needed"]), aim, name, rival)
    return f"These rows cannot tell {name} from {rival}. It leads by {lead}. {why}"


def _why_unsure(ranking: Ranking, needed: int, aim: str, *names: str) -> str:
    """The reason, and about how many rows would settle it if the true gap is as it seems."""
    target, rows = ranking.sample.target, len(ranking.scored)
    groups = len(np.unique(ranking.scoring(*names).groups))
    sizes = np.unique(target.strata[ranking.scored], return_counts=True)[1]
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
    return f"There are too few rows to tell; {settle}"
