"""From the ranked results to the tables of an assessment."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from simgood.assessment.class_tables import ClassTables
from simgood.assessment.ranking import Ranking
from simgood.assessment.tables import Tables
from simgood.core.target import NumberTarget

GOODNESS = [
    *("similarity", "view", "definition", "loss", "split", "margin"),
    *("value", "lower", "upper", "basis", "guarantee", "label", "against", "setting"),
]


def tables_of(ranking: Ranking) -> Tables:
    """For numbers, the tables that are about classes have no rows."""
    tables, target = _for_any_target(ranking), ranking.sample.target
    if isinstance(target, NumberTarget):
        return replace(tables, rows=pd.concat(_numbers(ranking, target), ignore_index=True))
    own = ClassTables(ranking)
    return replace(
        tables,
        summary=own.summary(tables.summary),
        classes=pd.DataFrame(own.classes()),
        confusion=pd.DataFrame(own.confusion()),
        rows=pd.concat(own.rows(), ignore_index=True),
        weights=pd.concat(own.weights(), ignore_index=True),
    )


def _for_any_target(ranking: Ranking) -> Tables:
    goodness, diagnosis, baselines, members, learners = [], [], [], [], []
    for name, each in ranking.ranked.items():
        named = {"similarity": name}
        goodness += [named | row for row in each.goodness]
        baselines += [named | row for row in each.baselines]
        learners += [named | row for row in each.learners]
        members += each.members
        if each.diagnosis:
            diagnosis.append(named | each.diagnosis)
    summary, comparisons = ranking.standings()
    counts = {"enough_landmarks": "Int64", "most_landmarks": "Int64"}
    return Tables(
        summary=summary,
        goodness=pd.DataFrame(goodness, columns=GOODNESS),
        weights=pd.DataFrame(columns=["id", "label", "similarity", "weight", "held_out_error"]),
        diagnosis=pd.DataFrame(diagnosis),
        baselines=pd.DataFrame(baselines).astype(counts) if baselines else None,
        comparisons=comparisons,
        classes=pd.DataFrame(columns=["similarity", "label", "rows", "error", "confused_with"]),
        confusion=pd.DataFrame(columns=["similarity", "label", "predicted", "share"]),
        rows=pd.DataFrame(),
        members=pd.DataFrame(members) if members else None,
        learners=pd.DataFrame(learners),
    )


def _numbers(ranking: Ranking, target: NumberTarget) -> Iterator[pd.DataFrame]:
    """The scored rows, in the order of the file."""
    origin = ranking.sample.origin[ranking.scored]
    for name, each in ranking.ranked.items():
        columns = {
            "id": np.array(ranking.sample.ids)[origin],
            "label": target.values[ranking.scored],
            "similarity": name,
            "predicted": each.held_out.scores[:, 0],
            "error": target.unit * np.sqrt(each.held_out.errors),
        }
        yield pd.DataFrame(columns).iloc[np.argsort(origin)]
