"""`simgood assess`: its arguments, and what it prints."""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path

from simgood.cli.terminal import say, show
from simgood.core.errors import InputError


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
        help="the folder for the tables, the model and report.html",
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
    add(
        "--score-column",
        action="append",
        metavar="NAME",
        help="of a list of pairs: a name, or a position from 1; once for all or once for each",
    )
    add("--labels", type=Path, metavar="FILE", help="labels, joined by ID or else by position")
    add("--label-column", metavar="NAME", help="a name, or a position from 1; -1 is the last")
    add("--positive", metavar="LABEL", help="set this class against the rest, and learn no other")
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
    add(
        "--missing-pairs",
        action="append",
        metavar="RULE",
        help="min, max or a number, for pairs that a file omits; once for all or once for each",
    )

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
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="the features; by default yes, unless they are sparse, binary or unit vectors",
    )
    add("--combine", action="store_true", help="add the combination of the files as a candidate")
    add("--folds", type=_folds, metavar="N|COLUMN", help="how many, or a column with your own")
    add("--repeats", type=int, metavar="N", help="how often the folds are drawn")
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
    from simgood.assessment.folder import check_folder, files_for

    settings = {k: v for k, v in vars(options).items() if k not in ("out", "action", "words")}
    _check_inputs(options, files_for({"baselines": True, "combine": True}))
    check_folder(options.out, files_for(settings))

    from simgood.assessment.assess import assess
    from simgood.assessment.report.tables import baseline_table, leaders, ranking_table

    result = replace(assess(**settings), command=shlex.join(["simgood", *options.words]))
    result.save(options.out)
    say(result.notes)
    show(ranking_table(firsts := leaders(result.summary)))
    if len(firsts) < len(result.summary):
        say([f"These are each input's best. summary.csv has all {len(result.summary)}.", ""])
    if result.baselines is not None:
        show(baseline_table(result.baselines))
    say(result.verdict)
    if result.model and result.summary["beats_chance"].any():
        files = " ".join("FILE" for _ in result.model.inputs)
        command = f"simgood predict {shlex.quote(str(options.out))} {files} --out predictions.csv"
        inputs = " and of ".join(result.model.inputs)
        say(["", f"To use the winner on new rows of {inputs}: {command}"])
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


def _folds(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _check_inputs(options: argparse.Namespace, outputs: list[str]) -> None:
    """Even one of simgood's own files must not be lost while it serves as an input."""
    written = {(options.out / name).resolve() for name in outputs}
    beside = [options.labels, options.test_labels, options.ids]
    for path in [*options.data, *(options.test or ()), *beside]:
        if path and path.resolve() in written:
            raise InputError(f"the input {path} would be overwritten; change --out")
