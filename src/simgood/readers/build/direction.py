"""Does a matrix hold similarities or distances? One rule serves every shape of file."""

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Indices, Matrix
from simgood.numerics.neighbours import kind_by_labels
from simgood.readers.source import Source

PLURAL = {"similarity": "similarities", "distance": "distances"}
BY_LABELS = {
    "distance": "rows share their labels with the rows that they score lowest, and not highest",
    "similarity": "rows share their labels with the rows that they score highest, and not lowest",
}
BY_ENTRIES = {
    "distance": "it has a zero diagonal and no negative entry",
    "similarity": "it has negative entries or a large diagonal",
}


def check_direction(source: Source, M: Matrix, codes: Indices) -> list[str]:
    """Refuse a guess that the entries or the labels contradict. A kind that the user named is
    refused only if the entries contradict it and the labels do not back it. Returns the notes."""
    name, kind = source.rosters[0].name, source.kind
    (other,) = PLURAL.keys() - {kind}
    by_entries, by_labels = _kind_by_entries(M), kind_by_labels(M, codes)
    looks = f"{name} looks like {PLURAL[other]}, because"
    if by_entries == other and by_labels != kind:
        repair = "fill in the diagonal" if kind == "similarity" else "make the diagonal 0"
        raise InputError(
            f"{looks} {BY_ENTRIES[other]}; pass --kind {other}, or if these are {PLURAL[kind]}, "
            f"{repair}"
        )
    if kind == "distance" and _has_negatives(M):
        raise InputError(f"{name} has negative distances; add a constant, so that the least is 0")
    if by_labels == "distance" and _has_negatives(M):
        return [
            f"{WARNING}{name} points the wrong way: {BY_LABELS['distance']}. It was read as "
            "similarities, since it has negative entries. If low means close, change its sign."
        ]
    if source.guessed and by_entries == other:
        raise InputError(
            f"{name} may hold either kind: {BY_ENTRIES[other]}, yet {BY_LABELS[kind]}; if these "
            f"are {PLURAL[kind]}, pass --kind {kind}"
        )
    if source.guessed and by_labels == other:
        raise InputError(f"{looks} {BY_LABELS[other]}; pass --kind {other}, or else --kind {kind}")
    if by_labels == other:
        return [
            f"{WARNING}{looks} {BY_LABELS[other]}. It was read as you said; try --kind {other}."
        ]
    if not source.guessed:
        return []
    guess = f"{name} was taken to hold {PLURAL[kind]}"
    if by_labels:
        return [f"{guess}, and the labels agree."]
    if by_entries and not source.lacks_diagonal:
        return [f"{guess}, because {BY_ENTRIES[kind]}."]
    return [f"{WARNING}{guess}, but nothing in it says so. If it does not, pass --kind {other}."]


def _has_negatives(M: Matrix) -> bool:
    return bool(M.min() < -1e-3 * abs(M.max()))


def _kind_by_entries(M: Matrix) -> str | None:
    """Zero is taken loosely, because a root makes much of round-off."""
    zero = 1e-3 * M.mean()
    if M.min() >= -zero and M.diagonal().max() < 10 * zero:
        return "distance"
    if _has_negatives(M) or M.diagonal().mean() > M.mean():
        return "similarity"
    return None
