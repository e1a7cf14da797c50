"""What `simgood.assess` returns."""

import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from simgood.assessment.folder import write_folder
from simgood.assessment.report.tables import leaders, ranking_table
from simgood.core.archive import NotStorableError
from simgood.prediction.model_file import MODEL_FILE, NO_MODEL, model_bytes
from simgood.prediction.predictor import Predictor
from simgood.reporting.spreadsheet import csv_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """What `assess` found. docs/assess.md describes the columns of each table.

    A notebook shows its verdict and its ranking.

    Attributes
    ----------
    summary : DataFrame
        The ranking, with one row per candidate: its held-out errors with their intervals, and the
        setting and the margin that the folds chose most often.
    comparisons : DataFrame
        For each pair of candidates, the difference between their errors, with its interval.
    classes : DataFrame
        For each candidate and class, the error, and the class that it is most often taken for.
    confusion : DataFrame
        For each candidate, the share of each class that is taken for each class.
    rows : DataFrame
        For each candidate and row, the held-out prediction and its margin.
    goodness : DataFrame
        Hinge loss against margin at that setting: certified on the sample, and estimated on
        held-out rows.
    weights : DataFrame
        For each row and candidate, the row's weight and its held-out error.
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
    verdict, next_steps : tuple of str
        The result in plain sentences, and what to do about it.
    command, seed : str and int
        How the assessment was asked for.
    """

    summary: pd.DataFrame
    goodness: pd.DataFrame
    weights: pd.DataFrame
    diagnosis: pd.DataFrame
    baselines: pd.DataFrame | None
    notes: tuple[str, ...]
    verdict: tuple[str, ...]
    comparisons: pd.DataFrame = field(kw_only=True)
    classes: pd.DataFrame = field(kw_only=True)
    confusion: pd.DataFrame = field(kw_only=True)
    rows: pd.DataFrame = field(kw_only=True)
    members: pd.DataFrame | None = field(kw_only=True)
    model: Predictor | None = field(kw_only=True)
    next_steps: tuple[str, ...] = field(kw_only=True)
    command: str = field(kw_only=True)
    seed: int = field(kw_only=True)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each table as a CSV file, the model, and report.html.

        Parameters
        ----------
        folder : str or path
            It is made if need be. What an earlier assessment wrote there is replaced, once all the
            new files are ready. If a file of your own would be lost, nothing is written.
        """
        from simgood.assessment.report.page import assessment_page

        files: dict[str, str | bytes] = {f"{n}.csv": csv_text(t) for n, t in self._tables.items()}
        model = self.model
        try:
            files[MODEL_FILE] = model_bytes(model or NO_MODEL)
        except NotStorableError as error:
            why, model = f"No model was saved, because {error}.", None
            warnings.warn(why, stacklevel=2)
            files[MODEL_FILE] = model_bytes(why)
        about = {name: getattr(self, name) for name in ("notes", "verdict", "next_steps")}
        about |= {"command": self.command, "seed": self.seed, "files": list(files), "model": model}
        write_folder(Path(folder), files | {"report.html": assessment_page(self._tables, about)})

    def plot(self, what: str = "errors") -> "Figure":
        """One of the report's pictures.

        Parameters
        ----------
        what : "errors", "confusion" or "curves", default "errors"
            The held-out errors with their intervals, the classes that are taken for each other, or
            hinge loss against margin.

        Returns
        -------
        Figure
            A Matplotlib figure, which a notebook shows, and `savefig` writes.
        """
        from simgood.assessment.report.figures import draw

        return draw(what, self._tables)

    def __repr__(self) -> str:
        ranking = ranking_table(leaders(self.summary)).to_string(index=False)
        return "\n".join([*self.verdict, "", ranking])

    def _repr_html_(self) -> str:
        from simgood.assessment.report.page import TEMPLATES
        from simgood.reporting.page import render_page

        ranking = ranking_table(self.summary)
        return render_page(TEMPLATES / "notebook.html", verdict=self.verdict, ranking=ranking)

    @property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {name: item for name, item in vars(self).items() if isinstance(item, pd.DataFrame)}


def call_text(function: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    """The call, with the arguments that were given. Data is shown by its type alone."""
    defaults = {name: each.default for name, each in signature(function).parameters.items()}
    given = (
        f"{name}={_shown(value)}"
        for name, value in arguments.items()
        if name != "jobs" and _shown(value) != _shown(defaults[name])
    )
    return f"simgood.{function.__name__}({', '.join(given)})"


def _shown(value: Any) -> str:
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
