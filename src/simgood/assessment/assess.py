"""`simgood.assess`: from a user's data to ranked, explained candidates."""

import os
from collections.abc import Mapping, Sequence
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
from simgood.assessment.baselines import baseline_table
from simgood.assessment.candidates import Lineup
from simgood.assessment.choices import Wanted, parse_choices
from simgood.assessment.protocol import Protocol, plan
from simgood.assessment.verdict import verdict
from simgood.assessment.workers import Workers
from simgood.core.arguments import check_choice, positive_grid
from simgood.core.errors import WARNING, InputError
from simgood.core.files import write_together
from simgood.core.types import Definition, Vector
from simgood.data.sample import Sample, read_sample
from simgood.data.source import Kind
from simgood.reporting.spreadsheet import csv_text
from simgood.similarities.definiteness import NEAREST_KERNEL, Repair
from simgood.similarities.own import LIKE_A_DISTANCE

MOST_JOBS = 8  # by default; each process holds its own copies of a matrix


@dataclass(frozen=True, eq=False)
class Assessment:
    """What `assess` found. docs/assess.md describes the columns of each table.

    Attributes
    ----------
    summary : DataFrame
        The ranking, with one row per candidate: its held-out errors with their intervals, and the
        setting and the margin that the folds chose most often.
    goodness : DataFrame
        Hinge loss against margin at that setting: certified on the sample, and estimated on
        held-out rows.
    weights : DataFrame
        For each row and candidate, the row's weight and its held-out error.
    diagnosis : DataFrame
        For each candidate, whether it is a kernel, and other facts about its matrix.
    baselines : DataFrame or None
        The errors of other learners, if they were asked for.
    notes : tuple of str
        What was read, and what was decided.
    verdict : tuple of str
        The result in plain sentences.
    """

    summary: pd.DataFrame
    goodness: pd.DataFrame
    weights: pd.DataFrame
    diagnosis: pd.DataFrame
    baselines: pd.DataFrame | None
    notes: tuple[str, ...]
    verdict: tuple[str, ...]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each table as a CSV file, and report.html.

        Parameters
        ----------
        folder : str or path
            It is made if need be. Earlier files stay until all the new ones are ready.
        """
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
    kind: Kind | Sequence[Kind | None] | Mapping[str, Kind] | None = None,
    label_column: str | int | None = None,
    positive: Any = None,
    similarity: Wanted | Sequence[Wanted] | None = None,
    test: Any = None,
    groups: Any = None,
    row_weights: Any = None,
    missing_pairs: str | float | None = None,
    score_column: str | int | None = None,
    ids: Any = None,
    transpose: bool = False,
    test_labels: Any = None,
    definition: Definition = "balanced",
    margins: ArrayLike | None = None,
    landmarks: int | None = None,
    center: bool = False,
    repair: Repair | None = None,
    baselines: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> Assessment:
    """Rank similarities by how well they predict these labels on held-out rows.

    Each candidate's setting and margin are chosen inside the training rows of each fold. The
    options are those of the command `simgood assess`.

    Parameters
    ----------
    data : path, array, sparse matrix, DataFrame, list of str, list of paths, or dict
        Features, sequences, series, or a square matrix of similarities or distances. Several
        inputs about the same rows go in a list of paths, or in a dictionary by name.
    labels : path, sequence, Series, DataFrame or None, default None
        One label per row, joined by ID where both sides have IDs. Leave it out if the data has a
        column of labels.
    kind : str, list, dict or None, default None
        What the data holds: "features", "similarity", "distance", "sequences" or "series". By
        default this is found from its contents. Several inputs may each have their own, in a list
        or in a dictionary by name.
    label_column : str, int or None, default None
        The column of the labels, by name or by position. 1 is the first, and -1 is the last.
    positive : label or None, default None
        The positive class, which is set against all the rest. It is needed if there are more than
        two classes.
    similarity : str, function, class, dict, list of these, or None, default None
        What to try. A name is one of the built-in similarities, or your own as "FILE.py:NAME" or
        "module:NAME". A dictionary has one of these under "name", and options beside it; a list
        of values for an option is chosen from inside the folds. By default, the usual similarities
        for the kind of data are tried. Features are standardised for those that have the option
        "standardize", unless it is set to False.
    test : like `data`, or None, default None
        Rows on which to score, in place of folds. For a matrix, it has one row per test object and
        one column per training row.
    groups : str, int, sequence or None, default None
        A column, or one value per row. Rows of one group stay in one fold.
    row_weights : str, int, sequence or None, default None
        A column, or one value per row, with the mass of each row.
    missing_pairs : "min", "max", float or None, default None
        The score of the pairs that a list of pairs, a triangle or a sparse matrix omits.
    score_column : str, int or None, default None
        The column of the scores in a list of pairs that has several, by name or by position.
    ids : path, sequence or None, default None
        The IDs of the rows, in their order, for data that has none.
    transpose : bool, default False
        Whether the objects are the columns of the data, and not its rows.
    test_labels : like `labels`, or None, default None
        The labels of the test rows, if neither `test` nor `labels` has them.
    definition : "balanced", "unweighted" or "signed", default "balanced"
        The definition of the margin: the paper's (1), (19) or (28).
    margins : sequence of float or None, default None
        The margins of the curves. By default they follow the scale of each similarity.
    landmarks : int or None, default None
        Compare each row with only this many sampled rows, from 4 to 5,000. The losses are then
        estimates. Above 5,000 rows, the default is 500.
    center : bool, default False
        Centre each similarity on the training rows, which removes any offset.
    repair : "clip", "flip" or None, default None
        Remove or reverse the negative eigenvalues of a matrix that is given or computed once.
    baselines : bool, default False
        Also try the landmark learner, SVMs and nearest neighbours.
    seed : int, default 0
        The seed of the folds and of every other draw.
    jobs : int or None, default None
        The number of processes, which does not change the result. By default there is one per
        core, up to 8.

    Returns
    -------
    Assessment
        The ranking, the curves, the weights and the verdict.

    Raises
    ------
    ValueError
        If the data or an option is wrong. The message names the cause.

    Examples
    --------
    >>> import numpy as np
    >>> import simgood
    >>> X = np.random.default_rng(0).normal(size=(30, 2))
    >>> result = simgood.assess(X, X[:, 0] > 0, similarity="linear", jobs=1)
    >>> result.summary[["similarity", "beats_chance", "setting"]]
      similarity  beats_chance           setting
    0     linear          True  standardize true
    """
    check_choice(definition, Definition, "definition")
    if repair is not None:
        check_choice(repair, Repair, "repair")
    _check_whole_number(landmarks, "landmarks", 4, 5000)
    _check_whole_number(jobs, "jobs", 1, 256)
    _check_whole_number(seed, "seed", 0, 2**63)
    grid = None if margins is None else np.unique(positive_grid(margins, "margins"))[::-1]
    choices = parse_choices(similarity)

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
        score_column=score_column,
        ids=ids,
        transpose=transpose,
        test_labels=test_labels,
    )
    protocol = plan(sample, landmarks, definition, seed)
    workers = Workers(jobs or min(cpu_count(), MOST_JOBS))
    lineup = Lineup(sample.views, choices, protocol, workers, bool(center), repair)
    entrants = lineup.entrants()
    ranked = ranking.score(entrants, protocol, workers)

    calls = {entry.name: partial(curves.in_sample, entry, protocol, grid) for entry in ranked}
    fits = dict(workers.run("curves", calls))
    summary = ranking.summary(ranked, protocol, sample.positive).assign(
        setting=[lineup.describe(entry.setting) for entry in ranked],
        margin=[fits[entry.name].margin for entry in ranked],
    )
    goodness = curves.goodness_table(ranked, fits, protocol, workers)
    diagnosis = pd.DataFrame({"similarity": name} | fit.diagnosis for name, fit in fits.items())
    weights = [_weights(sample, entry, fits[entry.name].weights, protocol) for entry in ranked]

    learners = None
    if baselines:
        kernels = {name for name, fit in fits.items() if fit.diagnosis["kernel"]}
        learners = baseline_table([entry.entrant for entry in ranked], kernels, protocol, workers)

    mended = [NEAREST_KERNEL.format(name=name) for name, fit in fits.items() if fit.mended]
    notes = [*sample.notes, *protocol.notes, *lineup.notes(entrants), *mended]
    warnings = [note for note in sample.notes if note.startswith(WARNING)]
    warnings += [
        WARNING + LIKE_A_DISTANCE.format(name=name) for name, fit in fits.items() if fit.is_reversed
    ]
    return Assessment(
        summary=summary,
        goodness=goodness,
        weights=pd.concat(weights, ignore_index=True),
        diagnosis=diagnosis,
        baselines=learners,
        notes=tuple(dict.fromkeys(notes)),
        verdict=(*warnings, *verdict(summary, goodness, diagnosis, learners, definition)),
    )


def _check_whole_number(number: int | None, name: str, least: int, most: int) -> None:
    if number is not None and not (isinstance(number, Integral) and least <= number <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {number!r}")


def _weights(
    sample: Sample, entry: ranking.Scored, weights: Vector, protocol: Protocol
) -> pd.DataFrame:
    """In the order of the file. A row that was left out has weight 0."""
    in_file, errors = np.zeros(len(sample.ids)), np.full(len(sample.ids), np.nan)
    in_file[sample.origin], errors[sample.origin[protocol.scored]] = weights, entry.errors
    columns = {"id": sample.ids, "label": sample.labels, "similarity": entry.name}
    return pd.DataFrame(columns | {"weight": in_file, "held_out_error": errors})
