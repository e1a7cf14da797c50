"""`simgood predict`: its arguments, and what it prints."""

import argparse
import os
import sys
import warnings
from contextlib import redirect_stdout
from pathlib import Path

from simgood.cli.terminal import say
from simgood.core.errors import InputError
from simgood.core.progress import in_lines_when_piped
from simgood.readers.options import Dialect, Reading

# Of classes, of classes in an earlier release, and of numbers.
HEADERS = (b"id,predicted,margin,probability\n", b"id,predicted,margin\n", b"id,predicted\n")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the folder that simgood assess wrote")
    add("data", nargs="+", type=Path, metavar="FILE", help="new rows, like those it was given")
    add("--out", required=True, type=Path, metavar="FILE", help="the CSV file to write")
    add(
        "--similarity",
        action="append",
        metavar="NAME",
        help="FILE.py:NAME or module:NAME again, if the winner is your own code",
    )
    for name in ("delimiter", "encoding"):
        add(
            f"--{name}",
            help="if it is not that of the training files",
            **Reading.forms()[name].flag,
        )
    parser.set_defaults(action=run)


def run(options: argparse.Namespace) -> None:
    from simgood.core.files import write_through
    from simgood.prediction.model_file import load
    from simgood.prediction.predictor import reading_text_as
    from simgood.reporting.spreadsheet import csv_text

    _check_out(options.out)
    dialect = Dialect.of(options.delimiter, options.encoding)
    model = reading_text_as(load(options.folder, options.similarity), dialect)
    ignoring = warnings.catch_warnings(action="ignore", category=UserWarning)  # the notes have them
    with ignoring, in_lines_when_piped():
        predictions = model.predictions(options.data)
    screen = sys.stderr if _is_standard_output(options.out) else sys.stdout
    write_through(options.out, csv_text(predictions))
    with redirect_stdout(screen):
        say(predictions.attrs["notes"])
        say(
            [f"{options.out} has the predictions of {model.similarity}, {len(predictions)} in all."]
        )


def _is_standard_output(path: Path) -> bool:
    return path.exists() and os.path.samestat(path.stat(), os.fstat(1))


def _check_out(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; give --out the name of a file")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if file.readline(len(HEADERS[0])) not in HEADERS:
                raise InputError(
                    f"{path} holds no earlier predictions, and would be lost; change --out"
                )
