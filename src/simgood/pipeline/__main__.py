"""Run one job of the workflow:  python -m simgood.pipeline JOB --input ... --output ..."""

import argparse
import json
import os
import sys
import time
from importlib import import_module
from pathlib import Path

from simgood.core.errors import InputError
from simgood.pipeline import checksums


def main() -> None:
    # LAPACK's last bits depend on the number of threads, and the tables must not.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", type=json.loads)
    parser.add_argument("--input", nargs="*", type=Path, default=[])
    parser.add_argument("--output", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()

    start = time.perf_counter()
    stage = import_module(f"simgood.pipeline.stages.{arguments.job['stage']}")
    lists = [path for path in arguments.output if path.suffix == checksums.SUFFIX]
    outputs = [path for path in arguments.output if path not in lists]
    try:
        stage.run(arguments.input, outputs, **arguments.job["settings"])
        for path in lists:
            checksums.write_list(path, outputs)
    except (InputError, OSError) as error:
        sys.exit(f"simgood: {error}")
    print(f"done in {time.perf_counter() - start:.2f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
