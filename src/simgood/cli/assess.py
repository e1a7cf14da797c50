"""`simgood assess`: its arguments, and what it prints."""

import argparse
import os
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from simgood.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="several files are candidates for the same rows",
    )
    add(
        "--out",
        required=True,
        type=Path,
        metavar="DIR",
        help="the folder for the tables and report.html",
    )

    add = parser.add_argument_group("reading").add_argument
    kinds = ["features", "similarity", "distance", "sequences", "series"]
    add(
        "--kind",
        choices=kinds,
        action="append",
        help="what the files hold, once for all or once for each; by default it is found",
    )
    add("--ids", type=Path, metavar="FILE", help="the IDs of the rows, for a file that has none")
    add("--transpose", action="store_true", help="the objects are the columns, and not the rows")
    add("--score-column", metavar="NAME", help="of a list of pairs: a name, or a position from 1")
    add("--labels", type=Path, metavar="FILE", help="labels, joined by ID or else by position")
    add("--label-column", metavar="NAME", help="a name, or a position from 1; -1 is the last")
    add("--positive", metavar="LABEL", help="the positive class, set against all the rest")
    add(
        "--test",
        type=Path,
        action="append",
        metavar="FILE",
        help="score on these rows and not on folds; one for each FILE",
    )
    add("--test-labels", type=Path, metavar="FILE", help="the labels of the test rows")
    add("--groups", metavar="COLUMN", help="rows of one group stay in one fold")
    add("--row-weights", metavar="COLUMN", help="the mass of each row")
    add("--missing-pairs", metavar="RULE", help="min, max or a number, for pairs that a file omits")

    add = parser.add_argument_group("measuring").add_argument
    add(
        "--similarity",
        action="append",
        type=_similarity,
        metavar="NAME",
        help="a name, FILE.py:NAME or module:NAME, or with options as in a config: "
        "'{name: gaussian, width: [0.5, 1]}'; may be repeated",
    )
    add(
        "--definition",
        choices=["balanced", "unweighted", "signed"],
        default="balanced",
        help="of the margin",
    )
    add(
        "--margins",
        nargs="+",
        type=float,
        metavar="G",
        help="for the curves; by default they follow each similarity's scale",
    )
    add("--landmarks", type=int, metavar="N", help="compare with N sampled rows only")
    add("--center", action="store_true", help="centre each similarity on the training rows")
    add("--repair", choices=["clip", "flip"], help="remove or reverse negative eigenvalues")
    add(
        "--baselines",
        action="store_true",
        help="also try the landmark learner, SVMs and neighbours",
    )
    add("--seed", type=int, default=0, metavar="N")
    add("--jobs", type=int, metavar="N", help="processes; by default one a core, up to 8")
    parser.set_defaults(action=run)


def run(options: argparse.Namespace) -> None:
    from simgood.assessment.assess import assess
    from simgood.reporting.assessment_tables import baseline_table, ranking_table

    settings = {key: value for key, value in vars(options).items() if key not in ("out", "action")}
    beside = [options.labels, options.test_labels, options.ids]
    _check_folder(options.out, [*options.data, *(options.test or ()), *beside])
    result = assess(**settings)
    result.save(options.out)
    _say(result.notes)
    _show(ranking_table(result.summary))
    if result.baselines is not None:
        _show(baseline_table(result.baselines))
    _say(result.verdict)
    print(f"\nThe report is {options.out / 'report.html'}")


def _similarity(text: str) -> object:
    if not text.lstrip().startswith("{"):
        return text
    import yaml

    from simgood.core.validation import guess_types

    try:
        entry = yaml.safe_load(text)
    except yaml.YAMLError:
        example = "'{name: gaussian, width: 0.5}'"
        raise argparse.ArgumentTypeError(f"{text!r} is not written like {example}") from None
    return {key: guess_types(value) for key, value in entry.items()}  # YAML takes 1e-3 for text


def _check_folder(folder: Path, inputs: list[Path | None]) -> None:
    """Before the work, and not after it."""
    existing = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(
            f"cannot write to {folder}: {existing} is not a writable folder; change --out"
        )
    outputs = {
        (folder / f"{name}.csv").resolve()
        for name in ("summary", "goodness", "weights", "diagnosis", "baselines")
    }
    for path in inputs:
        if path and path.resolve() in outputs:
            raise InputError(f"the input {path} would be overwritten; change --out")


def _say(sentences: tuple[str, ...]) -> None:
    for sentence in sentences:
        print(
            textwrap.fill(_printable(sentence), 100, subsequent_indent="  ", break_on_hyphens=False)
        )


def _show(table: "pd.DataFrame") -> None:
    rows = [[_printable(cell) for cell in row] for row in [table.columns, *table.to_numpy()]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    print("", *lines, "", sep="\n")


def _printable(text: str) -> str:
    """A user's text cannot drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
