"""The `simgood` command: arguments in, exit status out."""

import argparse
import gc
import io
import sys
from concurrent.futures import BrokenExecutor
from pathlib import Path

import simgood
from simgood import verify
from simgood.assessment.forks import MAY_FORK
from simgood.cli import assess, predict, study
from simgood.core.errors import InputError
from simgood.core.progress import silence


def command() -> int:
    """`main`, in a process that is ours alone.

    Looking for garbage among the libraries' many objects, as they load and at the exit, would take
    a sixth of a small assessment.
    """
    MAY_FORK.set(sys.platform == "linux")
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    return status


def main(arguments: list[str] | None = None) -> int:
    """Exit status 2 means bad input, and comes with a message and no traceback."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="simgood", description="How good is a kernel, or any similarity, for your labels?"
    )
    parser.add_argument("--version", action="version", version=simgood.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    summary = "rank similarities for your labels, on held-out rows"
    assess.add_arguments(commands.add_parser("assess", help=summary, description=summary))
    summary = "predict new rows with the winner of an assessment"
    predict.add_arguments(commands.add_parser("predict", help=summary, description=summary))
    init = commands.add_parser("init", help="make a study folder, with a config and profiles")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(action=lambda options: study.init(options.folder))
    check = commands.add_parser("verify", help="check certificates in exact arithmetic")
    check.add_argument("files", nargs="+", type=Path, metavar="FILE")
    check.set_defaults(action=lambda options: verify.main(options.files))
    commands.add_parser("run", help="run the study in this folder; takes Snakemake's arguments")

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has ε
    status = 0
    try:
        if arguments[:1] == ["run"]:
            return study.run(arguments[1:])
        options = parser.parse_args(arguments, argparse.Namespace(words=arguments))
        status = options.action(options) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; the files are written before anything is printed
        silence(sys.stdout)
    except (InputError, OSError) as error:
        print(f"simgood: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("simgood: out of memory; use fewer --jobs, or --landmarks", file=sys.stderr)
        return 2
    except BrokenExecutor:
        print("simgood: a worker was killed; if memory ran out, use fewer --jobs", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
