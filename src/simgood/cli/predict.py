"""`simgood predict`: its arguments, and what it prints."""

import argparse
import warnings
from pathlib import Path

from simgood.cli.terminal import say
from simgood.core.errors import InputError

HEADERS = (b"id,predicted,margin,probability\n", b"id,predicted,margin\n")  # now, and earlier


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
    parser.set_defaults(action=run)


def run(options: argparse.Namespace) -> None:
    from simgood.core.files import write_text
    from simgood.prediction.model_file import load
    from simgood.reporting.spreadsheet import csv_text

    _check_out(options.out)
    model = load(options.folder, options.similarity)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are among the notes
        predictions = model.predictions(options.data)
    write_text(options.out, csv_text(predictions))
    say(predictions.attrs["notes"])
    say([f"{options.out} has the predictions of {model.similarity}, {len(predictions)} in all."])


def _check_out(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; give --out the name of a file")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if file.readline(len(HEADERS[0])) not in HEADERS:
                raise InputError(
                    f"{path} holds no earlier predictions, and would be lost; change --out"
                )
