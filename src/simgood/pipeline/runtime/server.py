"""The process that loads the libraries once for a whole run, and forks for each job.

Most jobs take far less time than importing what they use. The server is only a short cut: without
it, `python -m simgood.pipeline` does the same work itself.
"""

import os
import sys
from contextlib import suppress

from simgood.pipeline.runtime.client import ADDRESS
from simgood.pipeline.runtime.forking import launch, serve
from simgood.pipeline.runtime.job import run_job, use_one_blas_thread
from simgood.pipeline.runtime.preload import preload, start_compiling

SWITCH = "SIMGOOD_PRELOAD"  # set to 0, it gives every job a fresh interpreter


def start_server() -> None:
    """Serve the jobs that this process starts, until it ends. Only Linux forks safely."""
    os.environ.pop(ADDRESS, None)  # that of a run which started this one
    if sys.platform == "linux" and os.environ.get(SWITCH) != "0":
        os.environ[ADDRESS] = launch("-m", __name__)


if __name__ == "__main__":
    use_one_blas_thread()
    with suppress(KeyboardInterrupt, OSError):  # the jobs that remain then run by themselves
        serve(
            begin=start_compiling,
            load=lambda job: preload(stage=job.words[0]),
            run=lambda job: run_job(*job.words),
        )
