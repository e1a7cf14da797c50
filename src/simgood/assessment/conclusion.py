"""The measured candidates of one sample, gathered into an assessment."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simgood.assessment.decision import decision
from simgood.assessment.measure import Measured
from simgood.assessment.method import Method
from simgood.assessment.result import Assessment
from simgood.assessment.tables import Ranking
from simgood.assessment.verdict import findings, next_steps
from simgood.core.errors import WARNING
from simgood.learning.model import Model, SideBySide
from simgood.prediction.model_file import NO_MODEL
from simgood.prediction.predictor import Predictor
from simgood.readers.sample import Sample


def conclude(
    sample: Sample,
    lineup_notes: list[str],
    measured: Mapping[str, Measured],
    method: Method,
    command: str,
    given_labels: Any = None,
) -> Assessment:
    ranking = Ranking(sample, measured)
    tables = ranking.tables(method.definition)
    winner, best = next(iter(ranking.ranked.items()))
    notes = [*sample.notes, *_about_method(method), *lineup_notes, *_about_candidates(measured)]
    model = None
    if best.model:
        assert isinstance(best.model.similarities, SideBySide)
        used = [view for view in sample.views if view.name in best.model.similarities.inputs]
        model = Predictor(
            similarity=winner,
            _model=Model(best.model.similarities, best.model.rule, _typed(sample, given_labels)),
            _encodings={view.name: view.encoding for view in used},
            _assessed=[view.name for view in sample.views],
        )
    else:
        notes.append(NO_MODEL)

    notes = list(dict.fromkeys(notes))
    verdict = [note for note in notes if note.startswith(WARNING)]
    verdict += decision(ranking, tables["summary"], tables["comparisons"])
    has_groups = sample.groups is not None or sample.folds is not None or sample.is_test.any()
    return Assessment(
        baselines=tables.get("baselines"),
        members=tables.get("members"),
        **{name: table for name, table in tables.items() if name not in ("baselines", "members")},
        notes=tuple(notes),
        verdict=(*verdict, *findings(tables, method)),
        next_steps=tuple(next_steps(tables, method, bool(has_groups))),
        model=model,
        command=command,
        seed=method.seed,
    )


def _about_method(method: Method) -> Iterator[str]:
    if method.center:
        yield "Each similarity was centred on the training rows."
    if method.repair:
        yield (
            f"Negative eigenvalues were repaired by {method.repair}, fitted on the training rows, "
            "wherever the setting says so."
        )


def _about_candidates(measured: Mapping[str, Measured]) -> Iterator[str]:
    for name, each in measured.items():
        yield from each.notes
        for remark in each.remarks:
            is_one_of_several = name.startswith(f"{each.input}: ")
            yield f"{remark.removesuffix('.')} (on {each.input})." if is_one_of_several else remark


def _typed(sample: Sample, given: Any) -> Any:
    """The classes as numbers or flags if they are written as such, unless Python gave text."""
    names = sample.classes
    is_series = isinstance(given, list | tuple | np.ndarray | pd.Series)
    if is_series and isinstance(next(iter(given)), str):
        return np.array(names)
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    numbers = pd.to_numeric(pd.Series(names), errors="coerce").to_numpy()
    return numbers if list(map(str, numbers.tolist())) == names else np.array(names)
