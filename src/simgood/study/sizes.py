"""How large a problem may be, and how large a user's file probably is."""

from math import isqrt
from pathlib import Path

from simgood.core.errors import InputError

MOST_ENTRIES = 30_000**2  # 7.2 GB, over all the cases of a sweep
MOST_CASES = 2500


def check_size(problem: str, rows: int, landmarks: int | None, cases: int = 1) -> None:
    entries = rows * min(rows, landmarks or rows)
    if entries > MOST_ENTRIES:
        raise InputError(
            f"problem {problem!r} has {rows:,} rows (noise doubles them), and the limit is 30,000, "
            f"or {MOST_ENTRIES:,} entries in landmark mode; lower its rows, or set landmarks"
        )
    if cases > (most := min(MOST_CASES, MOST_ENTRIES // max(entries, 1))):
        raise InputError(
            f"problem {problem!r} sweeps {cases:,} combinations of values for one similarity, and "
            f"the limit at its size is {most:,}; shorten the lists"
        )


def estimated_rows(path: Path, kind: str) -> int:
    """Only for memory and time limits, which grow on a retry if this is too low."""
    size = path.stat().st_size
    if kind in ("similarity", "distance"):
        return isqrt(size // 4) + 1
    with path.open("rb") as file:
        start = file.read(1 << 16)
    per_row = start.count(b">" if start.startswith(b">") else b"\n")
    return (size * per_row) // max(len(start), 1) + 1
