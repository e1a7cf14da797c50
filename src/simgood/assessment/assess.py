"""`simgood.assess`: from a user's data to ranked, explained candidates."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count
from numpy.typing import ArrayLike

from simgood.assessment import curves, ranking
from simgood.assessment.candidates import Candidate, candidates
from simgood.assessment.protocol import Protocol, plan
from simgood.assessment.verdict import verdict
from simgood.assessment.workers import Workers
from simgood.core.arguments import check_choice, positive_grid
from simgood.core.errors import InputError
from simgood.core.files import write_together
from simgood.core.types import Definition, Vector
from simgood.data.sample import Sample, read_sample
from simgood.data.source import Kind
from simgood.reporting.spreadsheet import csv_text
from simgood.similarities.catalogue import Similarity
from simgood.similarities.definiteness import NEAREST_KERNEL, Repair

GOODNESS = [
    "similarity",
    "view",
    "definition",
    "loss",
    "split",
    "margin",
    "value",
    "lower",
    "upper",
    "basis",
    "guarantee",
]
MOST_JOBS = 8  # by default; each process holds its own copies of a matrix


@dataclass(frozen=True, eq=False)
class Assessment:
    """docs/assess.md describes each table."""

    summary: pd.DataFrame
    goodness: pd.DataFrame
    weights: pd.DataFrame
    diagnosis: pd.DataFrame
    baselines: pd.DataFrame | None  # if they were asked for
    notes: tuple[str, ...]  # what was read, and what was decided
    verdict: tuple[str, ...]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each table as CSV, and report.html. Earlier files stay until all are ready."""
        from simgood.reporting.assessment_page import assessment_page

        tables = {
            name: table for name, table in vars(self).items() if isinstance(table, pd.DataFrame)
        }
        files = {f"{name}.csv": csv_text(table) for name, table in tables.items()}
        files["report.html"] = assessment_page(tables, self.notes, self.verdict)
        write_together({Path(folder, name): text for name, text in files.items()})


def assess(
    data: Any,
    labels: Any = None,
    *,
    kind: Kind | None = None,
    label_column: str | int | None = None,
    positive: Any = None,
    similarity: str | Similarity | Sequence[str | Similarity] | None = None,
    test: Any = None,
    groups: Any = None,
    row_weights: Any = None,
    missing_pairs: str | float | None = None,
    definition: Definition = "balanced",
    margins: ArrayLike | None = None,
    landmarks: int | None = None,
    center: bool = False,
    repair: Repair | None = None,
    baselines: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> Assessment:
    """How good is each candidate similarity for these labels? The options are `simgood assess`'s.

    `data` is a path, an array, a DataFrame or a list of strings; or for several inputs about the
    same rows, a list of paths or a dictionary by name. `labels` is a path, a sequence, or a Series
    or DataFrame with IDs; leave it out if the data has them. `groups` and `row_weights` name a
    column, or give one value a row.
    """
    for name, value, choices in [("kind", kind, Kind), ("repair", repair, Repair)]:
        if value is not None:
            check_choice(value, choices, name)
    check_choice(definition, Definition, "definition")
    for name, number, least, most in [
        ("landmarks", landmarks, 4, 5000),
        ("jobs", jobs, 1, 256),
        ("seed", seed, 0, 2**63),
    ]:
        if number is not None and not (isinstance(number, Integral) and least <= number <= most):
            raise InputError(
                f"{name} must be a whole number from {least} to {most}, not {number!r}"
            )
    grid = None if margins is None else np.unique(positive_grid(margins, "margins"))[::-1]
    wanted = (
        [similarity]
        if isinstance(similarity, str) or callable(similarity)
        else list(similarity or ())
    )

    sample = read_sample(
        data,
        labels,
        kind=kind,
        label_column=label_column,
        positive=positive,
        groups=groups,
        row_weights=row_weights,
        test=test,
        missing_pairs=missing_pairs,
    )
    protocol = plan(sample, landmarks, definition, center, repair, seed)
    sample.notes.extend(["Each similarity was centred on the training rows."] * center)
    sample.notes.extend(
        [f"Negative eigenvalues were repaired by {repair}, fitted on the training rows."]
        * bool(repair)
    )
    workers = Workers(jobs or min(cpu_count(), MOST_JOBS))
    scored = score(candidates(sample, wanted, protocol, workers), protocol, workers)
    summary = ranking.rank(scored, protocol, sample.positive)
    scored.sort(key=lambda entry: summary["similarity"].tolist().index(entry.candidate.name))

    fits = list(
        workers.run(
            "curves", [partial(curves.in_sample, entry, protocol, grid) for entry in scored]
        )
    )
    summary["margin"] = [fit.margin for fit in fits]
    for entry, fit in zip(scored, fits, strict=True):
        if fit.mended:
            sample.notes.append(NEAREST_KERNEL.format(name=entry.candidate.name))
    goodness = _goodness(scored, fits, protocol, workers)
    diagnosis = pd.DataFrame(
        {"similarity": e.candidate.name} | f.diagnosis for e, f in zip(scored, fits, strict=True)
    )
    weights = pd.concat(
        [_weights(sample, e, f.weights, protocol) for e, f in zip(scored, fits, strict=True)],
        ignore_index=True,
    )
    learners = _baselines(scored, fits, protocol, workers) if baselines else None
    sentences = verdict(summary, goodness, diagnosis, learners, definition)
    return Assessment(
        summary,
        goodness,
        weights,
        diagnosis,
        learners,
        tuple(dict.fromkeys(sample.notes)),
        tuple(sentences),
    )


def score(found: list[Candidate], protocol: Protocol, workers: Workers) -> list[ranking.Scored]:
    """Every candidate on the same folds."""
    calls = [
        partial(ranking.score_fold, c, fold, protocol) for c in found for fold in protocol.folds
    ]
    results, k = list(workers.run("held-out errors", calls)), len(protocol.folds)
    return [ranking.gather(c, results[i * k : (i + 1) * k], protocol) for i, c in enumerate(found)]


def _goodness(
    scored: list[ranking.Scored], fits: list[curves.InSample], protocol: Protocol, workers: Workers
) -> pd.DataFrame:
    folds = [fold for fold in protocol.folds if fold.repeat == 0]
    pairs = list(zip(scored, fits, strict=True))
    calls = [
        partial(curves.fold_losses, entry, fold, protocol, fit.grid)
        for entry, fit in pairs
        for fold in folds
    ]
    losses = iter(list(workers.run("held-out curves", calls)))
    rows = [
        row
        | {"similarity": entry.candidate.name, "definition": protocol.definition, "loss": "hinge"}
        for entry, fit in pairs
        for row in fit.goodness
        + curves.held_out_rows(fit.grid, [next(losses) for _ in folds], protocol)
    ]
    return pd.DataFrame(rows).reindex(columns=GOODNESS)


def _baselines(
    scored: list[ranking.Scored], fits: list[curves.InSample], protocol: Protocol, workers: Workers
) -> pd.DataFrame:
    from simgood.assessment import baselines  # scikit-learn is slow to import

    calls = [
        partial(baselines.fold_errors, entry.candidate, fit.diagnosis["kernel"], fold, protocol)
        for entry, fit in zip(scored, fits, strict=True)
        for fold in protocol.folds
    ]
    errors = iter(list(workers.run("baselines", calls)))
    tables = (
        baselines.table(e.candidate.name, [next(errors) for _ in protocol.folds], protocol)
        for e in scored
    )
    table = pd.DataFrame(row for rows in tables for row in rows)
    return table.astype({"enough_landmarks": "Int64", "most_landmarks": "Int64"})


def _weights(
    sample: Sample, entry: ranking.Scored, weights: Vector, protocol: Protocol
) -> pd.DataFrame:
    """In the order of the file. A row that was left out has weight 0."""
    in_file, errors = np.zeros(len(sample.ids)), np.full(len(sample.ids), np.nan)
    in_file[sample.origin], errors[sample.origin[protocol.scored]] = weights, entry.errors
    columns = {"id": sample.ids, "label": sample.labels, "similarity": entry.candidate.name}
    return pd.DataFrame(columns | {"weight": in_file, "held_out_error": errors})
