"""Run one job of the workflow:  python -m simgood.pipeline STAGE --NAME VALUE ..."""

import os
import sys

from simgood.pipeline.runtime.client import ADDRESS, hand_over

if __name__ == "__main__":
    status = hand_over(sys.argv[1:], os.environ.get(ADDRESS))
    if status is not None:
        sys.exit(status)

    from simgood.pipeline.runtime.job import run_job

    run_job(*sys.argv[1:])
