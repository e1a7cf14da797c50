"""A model with the way in which its inputs were read."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simgood.core.errors import WARNING, InputError
from simgood.core.progress import progress
from simgood.core.target import margins_for
from simgood.core.types import Matrix, Rows
from simgood.learning.calibration import probabilities
from simgood.learning.model import Part, Regression, Rule, SideBySide, scores_of
from simgood.readers.cells import some
from simgood.readers.decide.kinship import about_kinship
from simgood.readers.decide.likeness import profile_of, profile_of_outline
from simgood.readers.inputs import by_file_name, named_inputs
from simgood.readers.new_rows import read_new
from simgood.readers.options import Dialect
from simgood.readers.source import Encoding
from simgood.similarities.base import BLOCK_ENTRIES
from simgood.similarities.text import TfIdf

FEWEST_REFERENCES = 10  # that say anything of the training rows
NO_PROBABILITIES = "this model is from a release that gave no probabilities; assess again for those"


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """The winner of an assessment, as `result.model` and `simgood.load` give it.

    Attributes
    ----------
    similarity : str
        The winner's name in the ranking.
    classes, classes_ : array
        The labels that it can predict, in the order of the columns of `predict_proba`. A model of
        numbers has none.
    inputs : list of str
        The names of the inputs that it needs. Only a combination has more than one.
    """

    similarity: str
    classes: NDArray[Any]
    _parts: Sequence[Part]
    _rule: Rule
    _encodings: dict[str, Encoding]
    _assessed: list[str]  # all the inputs of the assessment
    _temperature: float | None  # a model of numbers has none, nor has one of format 1

    @property
    def classes_(self) -> NDArray[Any]:
        return self.classes

    @property
    def inputs(self) -> list[str]:
        return list(self._encodings)

    @property
    def _is_of_numbers(self) -> bool:
        return isinstance(self._rule, Regression)

    def predict(self, data: Any) -> NDArray[Any]:
        """The classes, or the numbers, of new rows.

        Parameters
        ----------
        data : path, array, sparse matrix, DataFrame, list of str, list of paths, or dict
            New rows, in the form that the training rows had. For a matrix, each row has its scores
            against the training rows. Several inputs go in a dictionary by name.

        Returns
        -------
        array
            One of `classes`, or one number, for each row.
        """
        frame = self.predictions(data)
        if self._is_of_numbers:
            return frame["predicted"].to_numpy(copy=True)
        return np.asarray(frame["predicted"].to_numpy(), dtype=self.classes.dtype)

    def predict_proba(self, data: Any) -> Matrix:
        """The probability of each class, for new rows.

        They were calibrated on held-out rows, and assume that the classes are equally common. For
        other shares, multiply each column by its class's share, and divide each row by its sum.

        Parameters
        ----------
        data : like that of `predict`
            New rows.

        Returns
        -------
        array
            One row for each new row, and one column for each of `classes_`.

        Raises
        ------
        ValueError
            If the model predicts numbers, or was saved in format 1, which has no calibration.
        """
        if self._is_of_numbers:
            raise InputError("this model predicts numbers, and has no probabilities; use predict")
        if self._temperature is None:
            raise InputError(NO_PROBABILITIES)
        values, ids, _ = self._read(data)
        blocks = self._scores(values, len(ids))
        return np.vstack([probabilities(scores, self._temperature) for scores in blocks])

    def predictions(self, data: Any) -> pd.DataFrame:
        """The predictions as a table, as `simgood predict` writes them.

        Parameters
        ----------
        data : like that of `predict`
            New rows.

        Returns
        -------
        DataFrame
            It has the columns id, predicted, margin and probability. A margin of 1 or more is as
            clear as the model was fitted to be, and 0 is a tie. The probability is that of the
            predicted class. Numbers have only the first two columns. `attrs["notes"]` says how the
            rows were read.
        """
        values, ids, notes = self._read(data)
        frame = pd.concat(map(self._decided, self._scores(values, len(ids))), ignore_index=True)
        frame.insert(0, "id", ids)
        if self._temperature is None and not self._is_of_numbers:
            notes = [*notes, f"{NO_PROBABILITIES.capitalize()}."]
        frame.attrs["notes"] = notes
        return frame

    def __repr__(self) -> str:
        target = "numbers" if self._is_of_numbers else f"{len(self.classes)} classes"
        return f"<simgood model: {self.similarity}, for {target}>"

    def _read(self, data: Any) -> tuple[Mapping[str, Rows], list[str], list[str]]:
        """The rows of each input, their IDs, and the notes."""
        encodings = {name: self._with_profile(name) for name in self._encodings}
        given = self._by_input(data)
        values, ids, notes = read_new(given, encodings)
        if unused := [name for name in given if name not in encodings]:
            notes.append(f"The model does not need {some(unused)}, so that was not read.")
        notes += self._about_sequences(values, ids) + self._about_texts(values, ids)
        for note in notes:
            if note.startswith(WARNING):
                warnings.warn(note.removeprefix(WARNING), stacklevel=3)
        return values, ids, notes

    def _about_sequences(self, values: Mapping[str, Rows], ids: list[str]) -> list[str]:
        notes = []
        for name, references in {part.input: part.references for part in self._parts}.items():
            are_sequences = self._encodings[name].layout.kind == "sequences"
            if are_sequences and references.shape[0] >= FEWEST_REFERENCES:
                notes += about_kinship(name, values[name], references, ids)
        return notes

    def _about_texts(self, values: Mapping[str, Rows], ids: list[str]) -> list[str]:
        notes = []
        for part in self._parts:
            if not isinstance(part.compare, TfIdf):
                continue
            if unknown := list(compress(ids, part.compare.lack_terms(values[part.input]))):
                notes.append(
                    f"{WARNING}{part.compare.name} knows no term of {len(unknown)} of the "
                    f"{len(ids)} texts, and can only guess for those: {some(unknown)}."
                )
        return notes

    def _with_profile(self, name: str) -> Encoding:
        """A model of format 1 has none, but its references are training rows."""
        encoding = self._encodings[name]
        if encoding.profile:
            return encoding
        if encoding.matrix:
            return replace(encoding, profile=profile_of_outline(encoding.matrix))
        references = next(part.references for part in self._parts if part.input == name)
        if references.shape[0] < FEWEST_REFERENCES:
            return encoding
        return replace(encoding, profile=profile_of(references, encoding.layout.kind))

    def _scores(self, values: Mapping[str, Rows], rows: int) -> Iterator[Matrix]:
        """For each class, in units of the margin, a block of rows at a time."""
        references = sum(part.references.shape[0] for part in self._parts)
        step = max(BLOCK_ENTRIES // max(references, len(self.classes)), 1)
        with progress("predicting", rows) as bar:
            for start in range(0, rows, step):
                block = {name: each[start : start + step] for name, each in values.items()}
                scores = scores_of(self._rule, SideBySide(self._parts)(block))
                bar.advance(len(scores))
                yield scores

    def _decided(self, scores: Matrix) -> pd.DataFrame:
        if self._is_of_numbers:
            return pd.DataFrame({"predicted": scores[:, 0]})
        codes = scores.argmax(axis=1)
        sure: Any = np.nan
        if self._temperature is not None:
            sure = probabilities(scores, self._temperature).max(axis=1)
        columns = {"predicted": self.classes[codes], "margin": margins_for(scores, codes)}
        return pd.DataFrame(columns | {"probability": sure})

    def _by_input(self, data: Any) -> Mapping[str, Any]:
        """A file is known by a word that only one input's name has too, or else by its place."""
        items = list(named_inputs(data).values())
        if isinstance(data, Mapping):
            found = dict(data)
        elif len(items) not in (len(self.inputs), len(self._assessed)):
            found = {}
        else:
            in_order = self.inputs if len(items) == len(self.inputs) else self._assessed
            found = by_file_name(items, self._assessed) or dict(zip(in_order, items, strict=True))
        if not set(self.inputs) <= found.keys():
            how = "those" if len(self.inputs) == 1 else "them in that order, or by name"
            raise InputError(
                f"the model is {self.similarity}, and needs new rows like those of "
                f"{' and of '.join(self.inputs)}; give {how}"
            )
        return found


def reading_text_as(model: Predictor, dialect: Dialect) -> Predictor:
    """For new files that are written otherwise than the training files were."""
    encodings = {
        name: replace(
            each,
            delimiter=dialect.delimiter or each.delimiter,
            charset=dialect.encoding or each.charset,
        )
        for name, each in model._encodings.items()
    }
    return replace(model, _encodings=encodings)
