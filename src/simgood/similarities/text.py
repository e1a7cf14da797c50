"""Similarities between texts: the cosine of their TF-IDF vectors, as scikit-learn makes them.

Of n training texts, let df have a term, which one text has tf times. Its entry there is

    (1 + log tf) × (1 + log((1 + n)/(1 + df))).

A term that no training text has is ignored, and so is case.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Mask, Matrix, Rows
from simgood.numerics.products import sparse_products
from simgood.similarities.base import Similarity, evenly_spaced

SOME_TEXTS = 200


class TfIdf(Similarity):
    takes = "text"
    kernel = True

    # Cutting texts into terms takes most of the time, so the references are cut only once.
    _vectorizer: Any = None
    _remembered: tuple[dict[str, int], Any] = ({}, None)

    @property
    def cutting(self) -> dict[str, Any]:
        """The options of scikit-learn that say what a term is."""
        raise NotImplementedError

    def _made(self, **options: Any) -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer

        return TfidfVectorizer(sublinear_tf=True, **self.cutting, **options)

    def objection(self, rows: Rows) -> str | None:
        terms_of = self._made().build_analyzer()
        if np.mean([bool(terms_of(text)) for text in evenly_spaced(rows, SOME_TEXTS)]) > 0.5:
            return None
        return f"{self.name} finds no term in most of these texts"

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        self._vectorizer = self._made()
        try:
            self._remember(rows, self._vectorizer.fit_transform(rows))
        except ValueError:  # "empty vocabulary"
            raise InputError(f"{self.name} finds no term in the training texts") from None
        self.terms, self.idf = self._vectorizer.get_feature_names_out(), self._vectorizer.idf_

    @property
    def vectorizer(self) -> Any:
        """A saved model has only the `terms` and their `idf`."""
        if self._vectorizer is None:
            self._vectorizer = self._made(vocabulary=self.terms)
            self._vectorizer.idf_ = self.idf
        return self._vectorizer

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        if not self._are_remembered(B):
            self._remember(B, self.vectorizer.transform(B))
        return sparse_products(self._vectors(A), self._vectors(B))

    def lack_terms(self, rows: Rows) -> Mask:
        """Which texts have none of its terms, and so are similar to nothing."""
        terms_of, known = self.vectorizer.build_analyzer(), self.vectorizer.vocabulary_.keys()
        return np.array([known.isdisjoint(terms_of(text)) for text in rows])

    def _remember(self, rows: Rows, vectors: Any) -> None:
        self._remembered = {text: place for place, text in enumerate(rows)}, vectors

    def _are_remembered(self, rows: Rows) -> bool:
        return all(text in self._remembered[0] for text in rows)

    def _vectors(self, rows: Rows) -> Any:
        if not self._are_remembered(rows):
            return self.vectorizer.transform(rows)
        places, vectors = self._remembered
        return vectors[[places[text] for text in rows]]


@dataclass
class Words(TfIdf):
    """The cosine of TF-IDF on runs of up to `longest` words. A word has at least two letters."""

    longest: Annotated[int, {"minimum": 1, "maximum": 5}] = 1

    name = "tfidf_words"
    settings = ({"longest": 1}, {"longest": 2})

    @property
    def cutting(self) -> dict[str, Any]:
        return {"ngram_range": (1, self.longest)}


@dataclass
class Characters(TfIdf):
    """The cosine of TF-IDF on runs of 2 to `longest` characters, inside each word.

    The spaces around the word count. It forgives endings and misspellings.
    """

    longest: Annotated[int, {"minimum": 2, "maximum": 10}] = 5

    name = "tfidf_characters"
    settings = ({"longest": 5},)

    @property
    def cutting(self) -> dict[str, Any]:
        return {"analyzer": "char_wb", "ngram_range": (2, self.longest)}
