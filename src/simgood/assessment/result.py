"""What `simgood.assess` returns, and how the candidates' results are gathered into it."""

import os
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simgood.assessment.folder import write_folder
from simgood.assessment.measure import Result
from simgood.assessment.options import Measuring
from simgood.assessment.ranking import Ranking
from simgood.assessment.report.findings import findings, next_steps
from simgood.assessment.report.tables import leaders, ranking_table
from simgood.assessment.report.verdict import answer, evidence
from simgood.assessment.tables import Tables
from simgood.assessment.tabulate import tables_of
from simgood.core.errors import WARNING
from simgood.core.target import ClassTarget
from simgood.prediction.archive import NotStorableError
from simgood.prediction.model_file import MODEL_FILE, model_bytes
from simgood.prediction.predictor import Predictor
from simgood.readers.sample import Sample
from simgood.reporting.spreadsheet import csv_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NO_MODEL = "No model was kept: a transformed matrix needs each new row's similarity to itself."


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Tables):
    """What `assess` found. docs/assess.md describes the columns of each table.

    A notebook shows its answer and its ranking. Where the labels are numbers, the errors are root
    mean square errors, and `classes`, `confusion`, `goodness` and `weights` have no rows.

    Attributes
    ----------
    summary : DataFrame
        The ranking, with one row per candidate: its held-out errors with their intervals, and the
        setting and the learner that the folds chose.
    learners : DataFrame
        Each candidate's error under that learner, and under the paper's vote.
    comparisons : DataFrame
        For each pair of candidates, the difference between their errors, with its interval.
    classes : DataFrame
        For each candidate and class, the error, and the class that it is most often taken for.
    confusion : DataFrame
        For each candidate, the share of each class that is taken for each class.
    rows : DataFrame
        For each candidate and row, the held-out prediction with its margin and probability.
    goodness : DataFrame
        Hinge loss against margin at the vote's setting: certified on the sample, and estimated on
        held-out rows. It is empty if the curves were left out.
    weights : DataFrame
        For each row and candidate, the row's weight in the vote, and its held-out error.
    diagnosis : DataFrame
        For each candidate, whether it is a kernel, and other facts about its matrix.
    baselines : DataFrame or None
        The errors of other learners, if they were asked for.
    members : DataFrame or None
        What each member adds to the combination, if that was asked for.
    model : Predictor or None
        The winner, refitted on all the training rows. There is none if the winner is the transform
        of a matrix, which cannot take new rows.
    notes : tuple of str
        What was read, and what was decided.
    understood : tuple of str
        The first of those notes: the label, the rows, and the columns that were used or left out.
    answer, verdict, next_steps : tuple of str
        Any warnings and the result, in two or three sentences; the same with all the evidence
        after it; and what to do about it.
    command, seed : str and int
        How the assessment was asked for.
    """

    notes: tuple[str, ...]
    verdict: tuple[str, ...]
    _: KW_ONLY
    model: Predictor | None
    understood: tuple[str, ...] = ()
    answer: tuple[str, ...]
    next_steps: tuple[str, ...]
    command: str
    seed: int

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each table as a CSV file, the model, and report.html.

        Parameters
        ----------
        folder : str or path
            It is made if need be. What an earlier assessment wrote there is replaced, once all the
            new files are ready. If a file of your own would be lost, nothing is written.
        """
        from simgood.assessment.report.page import assessment_page

        files: dict[str, str | bytes] = {
            f"{name}.csv": csv_text(table)
            for name, table in self._by_name().items()
            if table is not None
        }
        is_model_saved = self.model is not None
        try:
            files[MODEL_FILE] = model_bytes(self.model or NO_MODEL)
        except NotStorableError as error:
            why = f"No model was saved, because {error}."
            warnings.warn(why, stacklevel=2)
            files[MODEL_FILE], is_model_saved = model_bytes(why), False
        files["report.html"] = assessment_page(self, list(files), is_model_saved)
        write_folder(Path(folder), files)

    def plot(self, what: str = "errors") -> "Figure":
        """One of the report's pictures.

        Parameters
        ----------
        what : "errors", "learners", "confusion", "curves" or "predictions"
            The held-out errors with their intervals; the same under the vote and under the learner
            that won; the classes that are taken for each other; or hinge loss against margin.
            Numbers have only the first, and the held-out predictions against the true numbers.

        Returns
        -------
        Figure
            A Matplotlib figure, which a notebook shows, and `savefig` writes.
        """
        from simgood.assessment.report.figures import draw

        return draw(what, self)

    def __repr__(self) -> str:
        ranking = ranking_table(leaders(self.summary)).to_string(index=False)
        return "\n".join([*self.answer, "", *self.understood, "", ranking])

    def _repr_html_(self) -> str:
        from simgood.assessment.report.page import TEMPLATES
        from simgood.reporting.page import render_page

        ranking = ranking_table(self.summary)
        return render_page(TEMPLATES / "notebook.html", result=self, ranking=ranking)


def gathered(
    sample: Sample,
    results: Mapping[str, Result],
    notes: list[str],
    options: Measuring,
    command: str,
    given_labels: Any = None,
) -> Assessment:
    """`notes` are those on which candidates were tried."""
    ranking = Ranking(sample, results)
    tables = tables_of(ranking)
    notes = [*sample.notes, *_about_options(options), *notes, *_about_results(results)]
    winner, best = next(iter(ranking.ranked.items()))
    if best.model is None:
        model = None
        notes.append(NO_MODEL)
    else:
        assessed = [view.name for view in sample.views]
        model = replace(best.model, similarity=winner, _assessed=assessed)
        if isinstance(sample.target, ClassTarget):
            model = replace(model, classes=_typed(sample.target.classes, given_labels))

    notes = list(dict.fromkeys(notes))
    warned = [note for note in notes if note.startswith(WARNING)]
    opening = (*warned, *answer(ranking, tables.summary))
    has_groups = sample.groups is not None or sample.folds is not None or sample.is_test.any()
    return Assessment(
        **tables._by_name(),
        notes=tuple(notes),
        understood=sample.understood,
        answer=opening,
        verdict=(*opening, *evidence(ranking, tables), *findings(tables, options)),
        next_steps=tuple(next_steps(tables, options, bool(has_groups))),
        model=model,
        command=command,
        seed=options.seed,
    )


def _about_options(options: Measuring) -> Iterator[str]:
    if options.center:
        yield "Each similarity was centred on the training rows."
    if options.repair:
        yield (
            f"Negative eigenvalues were repaired by {options.repair}, fitted on the training rows, "
            "wherever the setting says so."
        )


def _about_results(results: Mapping[str, Result]) -> Iterator[str]:
    for name, each in results.items():
        yield from each.notes
        is_on_one_of_several = name.startswith(f"{each.input}: ")
        for remark in each.remarks:
            if is_on_one_of_several:
                remark = f"{remark.removesuffix('.')} (on {each.input})."
            yield remark


def _typed(classes: list[str], given_labels: Any) -> NDArray[Any]:
    """The classes as numbers or flags if they are written as such, unless Python gave text."""
    is_series = isinstance(given_labels, list | tuple | np.ndarray | pd.Series)
    if is_series and isinstance(next(iter(given_labels)), str):
        return np.array(classes)
    if set(classes) == {"False", "True"}:
        return np.array([name == "True" for name in classes])
    numbers = pd.to_numeric(pd.Series(classes), errors="coerce").to_numpy()
    if list(map(str, numbers.tolist())) == classes:
        return numbers
    return np.array(classes)
