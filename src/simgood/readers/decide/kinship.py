"""Whether new sequences are related to the training ones, where those are to each other.

Related sequences share long words. An unrelated one, or one of the other strand, shares none.
"""

from collections import Counter
from collections.abc import Sequence
from math import ceil, log

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.types import Rows
from simgood.readers.cells import some

LETTERS = 300_000  # that are looked at, on each side
RELATED, UNRELATED = 0.3, 0.03  # shares of a sequence's words
MANY = 0.15  # of the rows


def about_kinship(name: str, new: Rows, known: Rows, ids: Sequence[str]) -> list[str]:
    if np.char.str_len(known).sum() > LETTERS:  # a sample could lack a new row's relatives
        return []
    text = "".join(known)
    length = ceil(log(1000 * len(text), max(len(set(text)), 2)))  # too long to recur by chance
    old = [_words(sequence, length) for sequence in known]
    counts = Counter(word for words in old for word in words)
    shared = [sum(counts[word] > 1 for word in words) / max(len(words), 1) for words in old]
    if np.quantile(shared, 0.05) < RELATED:
        return []

    taken = int(np.count_nonzero(np.char.str_len(new).cumsum() <= LETTERS))
    strangers = []
    for row, sequence in zip(ids[:taken], new, strict=False):
        words = _words(sequence, length)
        if len(words & counts.keys()) < UNRELATED * len(words):
            strangers.append(row)
    if len(strangers) <= MANY * taken:
        return []
    return [
        f"{WARNING}the training sequences of {name} are related to each other, and these new ones "
        f"are not related to them: {some(strangers)}. Check that they are of the same region and "
        "strand."
    ]


def _words(sequence: str, length: int) -> set[str]:
    return {sequence[start : start + length] for start in range(len(sequence) - length + 1)}
