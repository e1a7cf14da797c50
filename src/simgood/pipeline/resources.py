"""What a job asks of a cluster. A retry doubles both its memory and its time."""

from simgood.study.problems import Problem

SMALL_ENTRIES = 1500**2  # up to here a solve takes less time than submitting it
BASE_MEGABYTES, BASE_MINUTES = 600, 5
MEGABYTES_PER_ENTRY = 8e-6
CANDIDATE_COPIES = 8  # of its matrix and its features
SECONDS_PER_CASE = 2  # whatever its size
SMALL_RATE = 0.25  # time grows faster than the entries, and the rules' rates suit the largest
ENTRIES_PER_CORE = 12_000_000  # so a second core comes at about 5,000 rows
MOST_CORES = 4


def megabytes(problem: Problem, label: str, copies: float, attempt: int) -> int:
    """For the interpreter, `copies` of one matrix, and the other matrices of its sweep."""
    entries = (copies + problem.cases(label) - 1) * problem.entries
    return _on_attempt(BASE_MEGABYTES + entries * MEGABYTES_PER_ENTRY, attempt)


def minutes(problem: Problem, label: str, per_million: float, attempt: int) -> int:
    return _on_attempt(BASE_MINUTES + per_million * _work(problem, label), attempt)


def minutes_in_group(
    problem: Problem, label: str, per_million: float, fixed: int, attempt: int
) -> int:
    """A small job's part of its group's limit. It may be 0."""
    return _on_attempt(fixed + SMALL_RATE * per_million * _work(problem, label), attempt)


def cores(problem: Problem) -> int:
    """The cases of a sweep are solved one after another, so only one matrix counts."""
    return min(max(problem.entries // ENTRIES_PER_CORE, 1), MOST_CORES)


def candidate_megabytes(entries: int, attempt: int) -> int:
    return _on_attempt(BASE_MEGABYTES + CANDIDATE_COPIES * entries * MEGABYTES_PER_ENTRY, attempt)


def candidate_minutes(entries: int, programs: int, attempt: int) -> int:
    """The curves grow with the matrix, and the folds with the programs, of which each is small."""
    return _on_attempt(BASE_MINUTES + 2 * entries / 1e6 + programs / 5, attempt)


def assessment_minutes(attempt: int) -> int:
    return _on_attempt(2 * BASE_MINUTES, attempt)


def search_megabytes(attempt: int) -> int:
    return _on_attempt(BASE_MEGABYTES, attempt)


def search_minutes(questions: int, points: int, attempt: int) -> int:
    return _on_attempt(BASE_MINUTES + questions * (points / 8) ** 3, attempt)


def is_small(problem: Problem, label: str) -> bool:
    return problem.stored_entries(label) <= SMALL_ENTRIES


def _work(problem: Problem, label: str) -> float:
    """In millions of entries, or what takes as long."""
    sweeping = (problem.cases(label) - 1) * SECONDS_PER_CASE / 60
    return problem.stored_entries(label) / 1e6 + sweeping


def _on_attempt(first: float, attempt: int) -> int:
    return int(first) * int(2 ** (attempt - 1))
