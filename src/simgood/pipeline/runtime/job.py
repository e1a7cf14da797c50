"""One job of the workflow, from the words of its command:  STAGE --NAME VALUE ...

The arguments are those of `run` in the module `simgood.pipeline.stages.STAGE`. It returns any
files that it wrote beyond `out`.
"""

import argparse
import errno
import gc
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from simgood.core.errors import InputError
from simgood.numerics.threads import given_cores
from simgood.pipeline import checksums
from simgood.pipeline.recipes import Recipe
from simgood.pipeline.runtime.usage import Usage

NEW_OBJECTS_PER_COLLECTION = 50_000  # Python's 700 costs a tenth of an import or a figure


def use_one_blas_thread() -> None:
    """LAPACK's last bits depend on the number of threads, and the tables must not."""
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"


def run_job(stage: str, *words: str) -> None:
    use_one_blas_thread()
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    start = time.perf_counter()
    run = import_module(f"simgood.pipeline.stages.{stage}").run
    arguments = vars(_parser(stage, run).parse_args(words))
    checksum_list, out = arguments.pop("checksums"), arguments["out"]
    threads, planned = arguments.pop("threads"), arguments.pop("recipe")
    recipe: AbstractContextManager[None] = nullcontext()
    if planned:
        inputs = [value for name, value in arguments.items() if name != "out"]
        files = _files([*inputs, *map(Path, planned["upstream"]), checksum_list])
        recipe = Recipe(**planned["recipe"]).followed(files, planned["users_files"])
    try:
        with recipe, given_cores(threads):
            further_files = run(**arguments)
            if checksum_list:
                checksums.write_list(checksum_list, _files([out, further_files]))
    except (InputError, OSError) as error:
        message = f"simgood: {error}"
        out_of_disk = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        if out_of_disk:
            print(message, flush=True)  # the log, which takes the standard error, is on that disk
        sys.exit(message)
    print(Usage.since(start), file=sys.stderr)


def _files(argument: object) -> list[Path]:
    if isinstance(argument, list):
        return [file for each in argument for file in _files(each)]
    return [argument] if isinstance(argument, Path) else []


def _parser(stage: str, run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=stage, description=run.__doc__, allow_abbrev=False)
    parser.add_argument("--checksums", type=Path, help="where to list the checksums of --out")
    parser.add_argument("--recipe", type=json.loads, help="what the job was planned with")
    parser.add_argument("--threads", type=int, default=1, help="they change no result")
    for name, parameter in signature(run).parameters.items():
        flag, wanted = f"--{name.replace('_', '-')}", parameter.annotation
        if get_origin(wanted) is list:
            parser.add_argument(flag, nargs="*", type=_reader(get_args(wanted)[0]), required=True)
        elif get_origin(wanted) is UnionType:  # X | None, where no value stands for None
            parser.add_argument(flag, nargs="?", type=_reader(get_args(wanted)[0]))
        else:
            parser.add_argument(flag, type=_reader(wanted), required=True)
    return parser


def _reader(wanted: Any) -> Callable[[str], Any]:
    if wanted is bool or get_origin(wanted) is dict:
        return json.loads
    return wanted if wanted in (int, float, Path) else str
