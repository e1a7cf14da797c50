"""Sentences and tables on a terminal."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def say(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(
            textwrap.fill(_printable(sentence), 100, subsequent_indent="  ", break_on_hyphens=False)
        )


def show(table: "pd.DataFrame") -> None:
    rows = [[_printable(cell) for cell in row] for row in [table.columns, *table.to_numpy()]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    print("", *lines, "", sep="\n")


def _printable(text: str) -> str:
    """A user's text cannot drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
