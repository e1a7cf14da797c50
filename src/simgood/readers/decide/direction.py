"""Does a matrix hold similarities or distances? One rule serves every shape of file."""

from dataclasses import dataclass

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Indices, Matrix
from simgood.numerics.neighbours import kind_by_labels
from simgood.readers.decide.rules import first_answer
from simgood.readers.source import Source

PLURAL = {"similarity": "similarities", "distance": "distances"}
REPAIR = {"similarity": "fill in the diagonal", "distance": "make the diagonal 0"}
BY_LABELS = {
    "distance": "rows share their labels with the rows that they score lowest, and not highest",
    "similarity": "rows share their labels with the rows that they score highest, and not lowest",
}
BY_ENTRIES = {
    "distance": "it has a zero diagonal and no negative entry",
    "similarity": "it has negative entries or a large diagonal",
}


@dataclass(frozen=True)
class Evidence:
    name: str
    kind: str  # as it was named or guessed
    other: str
    by_entries: str | None
    by_labels: str | None
    has_negatives: bool
    lacks_diagonal: bool
    is_a_graph: bool

    @property
    def looks_other(self) -> str:
        return f"{self.name} looks like {PLURAL[self.other]}, because"

    @property
    def was_taken(self) -> str:
        return f"{self.name} was taken to hold {PLURAL[self.kind]}"


def check_direction(source: Source, M: Matrix, codes: Indices) -> str | None:
    """A rule refuses the matrix, or gives the note on it."""
    (other,) = PLURAL.keys() - {source.kind}
    found = Evidence(
        source.rosters[0].name,
        source.kind,
        other,
        _kind_by_entries(M),
        kind_by_labels(M, codes),
        _has_negatives(M),
        source.lacks_diagonal,
        _is_a_graph(M),
    )
    if source.guessed:
        return first_answer(FOR_A_GUESS, found)
    return first_answer(FOR_A_NAMED_KIND, found)


def entries_contradict(found: Evidence) -> None:
    if found.by_entries == found.other and found.by_labels != found.kind:
        raise InputError(
            f"{found.looks_other} {BY_ENTRIES[found.other]}; pass --kind {found.other}, or if "
            f"these are {PLURAL[found.kind]}, {REPAIR[found.kind]}"
        )


def negatives_are_no_distances(found: Evidence) -> str | None:
    if found.has_negatives and found.kind == "distance":
        raise InputError(
            f"{found.name} has negative distances; add a constant, so that the least is 0"
        )
    if found.has_negatives and found.by_labels == "distance":
        return (
            f"{WARNING}{found.name} points the wrong way: {BY_LABELS['distance']}. It was read as "
            "similarities, since it has negative entries. If low means close, change its sign."
        )
    return None


def labels_question_the_user(found: Evidence) -> str | None:
    if found.by_labels != found.other:
        return None
    advice = f"It was read as you said; try --kind {found.other}."
    return f"{WARNING}{found.looks_other} {BY_LABELS[found.other]}. {advice}"


def zeros_question_the_user(found: Evidence) -> str | None:
    if not found.is_a_graph or found.kind != "distance" or found.by_labels == "distance":
        return None
    return (
        f"{WARNING}most entries of {found.name} are 0, so most pairs were taken to be identical. "
        "If 0 means no link, pass --kind similarity."
    )


def guess_is_contradicted(found: Evidence) -> None:
    kind, other = found.kind, found.other
    if found.by_entries == other:
        raise InputError(
            f"{found.name} may hold either kind: {BY_ENTRIES[other]}, yet {BY_LABELS[kind]}; if "
            f"these are {PLURAL[kind]}, pass --kind {kind}"
        )
    if found.by_labels == other:
        raise InputError(
            f"{found.looks_other} {BY_LABELS[other]}; pass --kind {other}, or else --kind {kind}"
        )


def guess_is_supported(found: Evidence) -> str | None:
    if found.by_labels:
        return f"{found.was_taken}, and the labels agree."
    if found.by_entries and not found.lacks_diagonal:
        return f"{found.was_taken}, because {BY_ENTRIES[found.kind]}."
    return None


def nothing_says_so(found: Evidence) -> str:
    advice = f"If it does not, pass --kind {found.other}."
    return f"{WARNING}{found.was_taken}, but nothing in it says so. {advice}"


FOR_ANY = (entries_contradict, negatives_are_no_distances)
FOR_A_NAMED_KIND = (*FOR_ANY, labels_question_the_user, zeros_question_the_user)
FOR_A_GUESS = (*FOR_ANY, guess_is_contradicted, guess_is_supported, nothing_says_so)


def _has_negatives(M: Matrix) -> bool:
    return bool(M.min() < -1e-3 * abs(M.max()))


def _is_a_graph(M: Matrix) -> bool:
    """Then its zero diagonal says only that nothing is linked to itself."""
    return bool(np.count_nonzero(M) < (M.size - len(M)) / 3)


def _kind_by_entries(M: Matrix) -> str | None:
    """Zero is taken loosely, because a root makes much of round-off."""
    zero = 1e-3 * M.mean()
    if M.min() >= -zero and M.diagonal().max() < 10 * zero:
        return None if _is_a_graph(M) else "distance"
    if _has_negatives(M) or M.diagonal().mean() > M.mean():
        return "similarity"
    return None
