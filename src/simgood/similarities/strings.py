"""Similarities between strings that need no model."""

import string
from dataclasses import dataclass

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Count
from simgood.core.types import Matrix, Rows
from simgood.similarities.base import FromDistances, Similarity
from simgood.similarities.libraries import lacking

DENSE_SUBSTRINGS = 2000  # up to this many, a dense product is far quicker than a sparse one
NUCLEOTIDES, AMINO_ACIDS = set("ACGTUN"), set("ARNDCQEGHILKMFPSTWYVBZX*")
MOST_LETTERS = 25  # the aligner knows only A to Z, and one of those stands for any new letter
MATCHES = np.where(np.diag(np.arange(26) < MOST_LETTERS), 5, -4)  # which matches nothing
UNKNOWN_BASE = "These look like DNA or RNA, so N is an unknown base, and matches nothing."


def unknown_letter(rows: Rows) -> str:
    """N, if the strings are nucleotides and have one; and otherwise nothing."""
    text = "".join(rows)
    is_dna = _mostly_nucleotides(text) and len(set(text) & set("ACGTU")) > 2
    return "N" if is_dna and "N" in text else ""


class OnStrings(Similarity):
    takes = "sequences"
    unknown = ""

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        self.unknown = unknown_letter(rows)
        super().fit(rows, rng)

    @property
    def remarks(self) -> list[str]:
        return [UNKNOWN_BASE] if self.unknown else []


@dataclass
class Spectrum(OnStrings):
    """The cosine between two strings' counts of each substring of length `k`."""

    k: Count = 3

    name = "spectrum"
    kernel = True
    settings = ({"k": 2}, {"k": 3}, {"k": 5})

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        from scipy.sparse import csr_array

        column: dict[str, int] = {}
        cells = [
            (row, column.setdefault(text[start : start + self.k], len(column)))
            for row, text in enumerate([*A, *B])
            for start in range(len(text) - self.k + 1)
            if not (self.unknown and self.unknown in text[start : start + self.k])
        ]
        if not cells:
            return np.zeros((len(A), len(B)))
        shape = (len(A) + len(B), len(column))
        counts = csr_array((np.ones(len(cells)), tuple(np.transpose(cells))), shape=shape)
        norms = np.sqrt((counts * counts).sum(axis=1))
        unit = (counts / np.maximum(norms, 1)[:, None]).tocsr()
        if len(column) <= DENSE_SUBSTRINGS:
            dense: Matrix = unit.toarray()
            return dense[: len(A)] @ dense[len(A) :].T
        return np.asarray((unit[: len(A)] @ unit[len(A) :].T).toarray())


class Edit(OnStrings, FromDistances):
    """Levenshtein's distance over the length of the longer string, through a conversion."""

    name = "edit"
    computed_once = True

    def scores(self, A: Rows, B: Rows) -> Matrix:
        from rapidfuzz import distance, process

        scorer = distance.Levenshtein.normalized_distance
        queries = [text.replace(self.unknown, "\0") for text in A] if self.unknown else list(A)
        return np.asarray(process.cdist(queries, list(B), scorer=scorer, dtype=np.float64))


@dataclass
class Alignment(OnStrings):
    """The Smith–Waterman score, over the geometric mean of the two strings' own scores.

    Proteins get BLOSUM62, and a gap of k letters costs 10 + k. Anything else gets +5 for a match
    and −4 for a mismatch, and a gap costs 9 + k. The aligner takes the cost of the first letter.
    """

    name = "alignment"
    computed_once = True

    def objection(self, rows: Rows) -> str | None:
        if objection := lacking(self.name, "pyopal"):
            return objection
        text = "".join(rows)
        letters = len(set(text))
        if letters <= MOST_LETTERS or _is_protein(text):
            return None
        return f"alignment takes up to {MOST_LETTERS} different letters, and these have {letters}"

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        if objection := self.objection(rows):
            raise InputError(objection)
        super().fit(rows, rng)
        text = "".join(rows)
        self.protein = _is_protein(text)
        if self.protein:
            self.codes = {letter: letter for letter in AMINO_ACIDS}
        else:
            self.codes = dict(
                zip(sorted(set(text) - {self.unknown}), string.ascii_uppercase, strict=False)
            )

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        if objection := lacking(self.name, "pyopal"):  # a saved model is not fitted here
            raise InputError(objection)
        import pyopal
        from scoring_matrices.lib import ScoringMatrix

        if self.protein:
            table, gap = ScoringMatrix.from_name("BLOSUM62"), 11
        else:
            table, gap = ScoringMatrix(MATCHES.tolist(), alphabet=string.ascii_uppercase), 10
        queries, targets = self._encoded(A), self._encoded(B)
        aligner = pyopal.Aligner(table, gap_open=gap, gap_extend=1)
        database = pyopal.Database(targets, alphabet=aligner.alphabet)
        scores = [
            [hit.score for hit in aligner.align(query, database, algorithm="sw")]
            for query in queries
        ]
        matches = np.asarray(table).diagonal().clip(0).tolist()
        worth = dict(zip(table.alphabet, matches, strict=True))

        def own_scores(texts: list[str]) -> list[float]:
            return [max(sum(worth[letter] for letter in text), 1) for text in texts]

        means = np.sqrt(np.outer(own_scores(queries), own_scores(targets)))
        return np.asarray(np.clip(np.array(scores) / means, 0, 1))

    @property
    def remarks(self) -> list[str]:
        scoring = "BLOSUM62" if self.protein else "+5 for a match, −4 otherwise"
        return [*super().remarks, f"Alignment scores are {scoring}."]

    def _encoded(self, rows: Rows) -> list[str]:
        unknown = "X" if self.protein else "Z"
        return ["".join(self.codes.get(letter, unknown) for letter in text) for text in rows]


def _is_protein(text: str) -> bool:
    letters = set(text)
    all_amino_acids = letters <= AMINO_ACIDS | set("UOJ")
    return all_amino_acids and len(letters) > 15 and not _mostly_nucleotides(text)


def _mostly_nucleotides(text: str) -> bool:
    return sum(map(text.count, NUCLEOTIDES)) > 0.9 * len(text)
