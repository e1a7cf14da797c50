"""What a job used, which is the last line of its log."""

import re
import resource
import sys
import time
from typing import NamedTuple, Self

BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024  # of the peak that the system reports


class Usage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float

    @classmethod
    def since(cls, start: float) -> Self:
        """Of this process, and of cvxpy's if it started one. Their peaks are added, because both
        hold their memory at once. `start` is a reading of `time.perf_counter`."""
        used = [resource.getrusage(resource.RUSAGE_SELF)]
        general = sys.modules.get("simgood.solvers.general")  # an import would tie every job to it
        if general and general.stop_workers():  # the system counts a child once it has ended
            used.append(resource.getrusage(resource.RUSAGE_CHILDREN))
        cpu = sum(each.ru_utime + each.ru_stime for each in used)
        peak = sum(each.ru_maxrss for each in used) * BYTES_PER_UNIT
        return cls(time.perf_counter() - start, cpu, peak / 1e6)

    @classmethod
    def in_log(cls, text: str) -> Self:
        line = text.rpartition("done in ")[2].splitlines()[0]
        return cls(*map(float, re.findall(r"[\d.]+", line)))

    def __str__(self) -> str:
        return (
            f"done in {self.wall_seconds:.2f} s, with {self.cpu_seconds:.2f} s of CPU time "
            f"and at most {self.peak_mb:.0f} MB of memory"
        )
