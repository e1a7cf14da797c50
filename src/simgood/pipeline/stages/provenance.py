"""Record what the results were made from."""

import json
import platform
from pathlib import Path
from typing import Any

from simgood.core.files import write_text
from simgood.pipeline.checksums import sha256
from simgood.pipeline.formats import FORMAT_VERSION


def run(
    inputs: list[Path],
    covers: list[str],
    config: dict[str, Any],
    software: dict[str, Any],
    out: Path,
) -> None:
    record = {"format": FORMAT_VERSION, "config": config, **software}
    record["platform"] = f"{platform.system()} {platform.machine()}"
    record["input_sha256"] = {str(path): sha256(path) for path in inputs}
    record["covers"] = covers
    write_text(out, json.dumps(record, indent=2, ensure_ascii=False) + "\n")
