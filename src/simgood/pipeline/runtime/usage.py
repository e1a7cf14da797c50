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
        """Of this process. `start` is a reading of `time.perf_counter`."""
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_PER_UNIT
        return cls(time.perf_counter() - start, time.process_time(), peak / 1e6)

    @classmethod
    def in_log(cls, text: str) -> Self:
        line = text.rpartition("done in ")[2].splitlines()[0]
        return cls(*map(float, re.findall(r"[\d.]+", line)))

    def __str__(self) -> str:
        return (
            f"done in {self.wall_seconds:.2f} s, with {self.cpu_seconds:.2f} s of CPU time "
            f"and at most {self.peak_mb:.0f} MB of memory"
        )
