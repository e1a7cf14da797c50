"""`simgood.assess`: from a user's data to ranked, explained candidates."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from joblib import cpu_count
from numpy.typing import ArrayLike

from simgood.assessment.candidates import COMBINATION, candidates_of
from simgood.assessment.combination import combined
from simgood.assessment.entries import Wanted
from simgood.assessment.forks import MAY_FORK
from simgood.assessment.measure import measure
from simgood.assessment.options import LearnerName, Measuring
from simgood.assessment.protocol import plan, read
from simgood.assessment.result import Assessment, gathered
from simgood.assessment.settings import prepared
from simgood.assessment.workers import Workers
from simgood.core.forms import check_whole_number
from simgood.core.types import Definition, Kind
from simgood.readers.options import Reading, TargetName
from simgood.similarities.definiteness import Repair

MOST_JOBS = 8  # by default; each process holds its own copies of a matrix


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
    missing_pairs: Any = None,
    score_column: Any = None,
    ids: Any = None,
    transpose: bool = False,
    test_labels: Any = None,
    standardize: bool | None = None,
    combine: bool = False,
    folds: Any = None,
    repeats: int | None = None,
    definition: Definition = "balanced",
    margins: ArrayLike | None = None,
    landmarks: int | None = None,
    center: bool = False,
    repair: Repair | None = None,
    baselines: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    learner: LearnerName = "auto",
    curves: bool = True,
    columns: Any = None,
    drop: Any = None,
    categorical: Any = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    exact_labels: bool = False,
    skip_unlabelled: bool = False,
    target: TargetName | None = None,
) -> Assessment:
    """Rank similarities by how well they predict these labels on held-out rows.

    Each candidate's setting and learner are chosen inside the training rows of each fold. The
    options are those of the command `simgood assess`.

    Parameters
    ----------
    data : path, array, sparse matrix, DataFrame, list of str, list of paths, or dict
        Features, sequences, series, text, or a square matrix of similarities or distances.
        Several inputs about the same rows go in a list of paths, or in a dictionary by name.
    labels : path, sequence, Series, DataFrame or None, default None
        One label per row, joined by ID where both sides have IDs. Leave it out if the data has a
        column of labels.
    kind : str, list, dict or None, default None
        What the data holds: "features", "similarity", "distance", "sequences", "series" or "text".
        By default this is found from its contents, but text must be asked for. Several inputs may
        each have their own, in a list or in a dictionary by name.
    label_column : str, int or None, default None
        The column of the labels, by name or by position. 1 is the first, and -1 is the last.
    positive : label or None, default None
        The class to set against all the rest. Without it, all the classes are learnt.
    similarity : str, function, class, dict, list of these, or None, default None
        What to try. A name is one of the built-in similarities, or your own as "FILE.py:NAME" or
        "module:NAME". A dictionary has one of these under "name", and options beside it; a list
        of values for an option is chosen from inside the folds. A dictionary without the key "name"
        gives several of these, each under a title. By default, the usual similarities for the kind
        of data are tried.
    test : like `data`, or None, default None
        Rows on which to score, in place of folds. For a matrix, it has one row per test object and
        one column per training row.
    groups : str, int, sequence or None, default None
        A column, or one value per row. Rows of one group stay in one fold.
    row_weights : str, int, sequence or None, default None
        A column, or one value per row, with the mass of each row.
    missing_pairs : "min", "max", float or None, default None
        The score of the pairs that a list of pairs, a triangle or a sparse matrix omits. Like
        `kind`, it may differ between the inputs.
    score_column : str, int or None, default None
        The column of the scores in a list of pairs that has several, by name or by position. It
        too may differ between the inputs.
    ids : path, sequence or None, default None
        The IDs of the rows, in their order, for data that has none.
    transpose : bool, default False
        Whether the objects are the columns of the data, and not its rows.
    test_labels : like `labels`, or None, default None
        The labels of the test rows, if neither `test` nor `labels` has them.
    standardize : bool or None, default None
        Whether to standardise the features, for the similarities that have that option. By default
        they are, unless they are sparse, binary or unit vectors.
    combine : bool, default False
        Add the combination of the inputs as a candidate; or with one input, of its similarities.
    folds : int, str, sequence or None, default None
        The number of folds, which is 5 by default. For your own, a column or one value per row.
    repeats : int or None, default None
        How often the folds are drawn. By default that is 3 times up to 220 rows, twice up to 500,
        and otherwise once.
    definition : "balanced", "unweighted" or "signed", default "balanced"
        The definition of the margin in the vote and the curves: the paper's (1), (19) or (28).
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
    learner : str, default "auto"
        What each candidate is ranked under, and kept as. "auto" is the better of "svm" and "ridge"
        for it. The others are "neighbours", "landmarks", and the paper's "vote".
    curves : bool, default True
        Whether to measure the paper's goodness curves and its vote. Leaving them out is several
        times quicker, and changes neither the ranking nor the model.
    columns, drop, categorical : str, int, sequence of these, or None, default None
        The columns to use, to leave out, and to read as categories. Each is a name, a position
        from 1, or a pattern such as "emb_*". The labels and IDs are found among the rest.
    delimiter, encoding : str or None, default None
        Those of the text files. By default they are found from the contents.
    exact_labels : bool, default False
        Whether every spelling is a class of its own. By default Yes and yes are one class, and so
        are 1 and 1.0, and NA is no label.
    skip_unlabelled : bool, default False
        Leave out the rows that `labels` lacks, which are otherwise an error.
    target : "classes", "numbers" or None, default None
        What the labels are. Numbers are learnt by ridge regression, and ranked by root mean square
        error. By default the labels are classes, unless they are plainly a quantity.

    Returns
    -------
    Assessment
        The ranking, the verdict, the tables behind them, and the winner as a model.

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
    >>> result.model.predict([[2.0, 0.0], [-2.0, 0.0]]).tolist()
    [True, False]
    """
    reading = Reading(
        labels=labels,
        kind=kind,
        label_column=label_column,
        positive=positive,
        test=test,
        groups=groups,
        row_weights=row_weights,
        missing_pairs=missing_pairs,
        score_column=score_column,
        ids=ids,
        transpose=transpose,
        test_labels=test_labels,
        columns=columns,
        drop=drop,
        categorical=categorical,
        delimiter=delimiter,
        encoding=encoding,
        exact_labels=exact_labels,
        skip_unlabelled=skip_unlabelled,
        target=target,
    )
    options = Measuring(
        similarity=similarity,
        learner=learner,
        curves=curves,
        standardize=standardize,
        combine=combine,
        folds=folds,
        repeats=repeats,
        definition=definition,
        margins=margins,
        landmarks=landmarks,
        center=center,
        repair=repair,
        baselines=baselines,
        seed=seed,
    )
    given = {"data": data} | reading.given() | options.given()
    arguments = ", ".join(f"{name}={_shown(value)}" for name, value in given.items())
    return assess_with(data, reading, options, jobs, f"simgood.assess({arguments})")


def assess_with(
    data: Any, reading: Reading, options: Measuring, jobs: int | None, command: str
) -> Assessment:
    check_whole_number(jobs, "jobs", 1, 256)
    sample = read(data, reading, options)
    candidates, notes = candidates_of(sample, sample.views, options)
    forks = MAY_FORK.get() and not any(each.runs_own_code for each in candidates.values())
    workers = Workers(jobs or min(cpu_count(), MOST_JOBS), forks)

    candidates = {name: prepared(each, workers) for name, each in candidates.items()}
    results = measure(candidates, workers)
    if options.combine:
        results[COMBINATION] = combined(candidates, plan(sample, sample.views, options), workers)
    return gathered(sample, results, notes, options, command, reading.labels)


def _shown(value: Any) -> str:
    """As it stands in the call. Data is shown by its type alone."""
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, Mapping) and len(value) <= 20:
        return "{" + ", ".join(f"{key!r}: {_shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple) and len(value) <= 20:
        return f"[{', '.join(map(_shown, value))}]"
    if callable(value):
        return str(getattr(value, "__name__", "<function>"))
    return f"<{type(value).__name__}>"
