"""Running a study from nothing, and reading what each of its jobs asked for and used."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from simgood.pipeline.runtime.usage import Usage

JOB = re.compile(r"(?m)^(?:local)?rule (\w+):\n((?:    .*\n)+)")  # as Snakemake announces it


def clean_run(config: dict[str, Any], folder: Path, cores: int, **environment: str) -> pd.DataFrame:
    """One row for each job. `folder` must be empty."""
    (folder / "config").mkdir()
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config, sort_keys=False), "utf-8")
    command = [sys.executable, "-m", "simgood", "run", "--cores", str(cores), "--quiet", "host"]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"The study failed:\n{done.stderr[-5000:]}")
    jobs = [
        (rule, _fields(lines, r"(?m)^    (\w+): (.*)")) for rule, lines in JOB.findall(done.stderr)
    ]
    return pd.DataFrame(_row(rule, job, folder) for rule, job in jobs if "log" in job)


def _row(rule: str, job: dict[str, str], folder: Path) -> dict[str, Any]:
    wildcards = _fields(job.get("wildcards", ""), r"(\w+)=([^,]+)")
    requests = _fields(job["resources"], r"(\w+)=([^,]+)")
    outputs = [folder / name for name in job["output"].split(", ")]
    return {
        "problem": wildcards.get("problem", ""),
        "similarity": wildcards.get("similarity", ""),
        "stage": rule,
        "threads": int(job.get("threads", 1)),
        **Usage.in_log((folder / job["log"]).read_text("utf-8"))._asdict(),
        "requested_mb": int(requests["mem_mb"]),
        "requested_minutes": int(requests["runtime"]),
        "kept_mb": sum(path.stat().st_size for path in outputs if path.exists()) / 1e6,
    }


def _fields(text: str, pattern: str) -> dict[str, str]:
    return dict(re.findall(pattern, text))
