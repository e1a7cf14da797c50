# Snakemake's own deployment brings these files, and not the package that they call.

import sys

from snakemake.exceptions import WorkflowError

try:
    import simgood.pipeline
except ModuleNotFoundError:
    raise WorkflowError(
        f"Install simgood beside Snakemake first: {sys.executable} -m pip install git+URL "
        "(the URL of this workflow's repository; in a clone, write . for git+URL)"
    ) from None
