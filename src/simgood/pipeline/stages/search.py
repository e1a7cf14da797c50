"""One batch of starts against one conjecture."""

import json
from pathlib import Path

from simgood.core.files import write_text
from simgood.core.options import Options
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.search import search


def run(conjecture: Options, batch: int, seed: int, out: Path) -> None:
    write_text(out, json.dumps(search(Conjecture(**conjecture), batch, seed)))
