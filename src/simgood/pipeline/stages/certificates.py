"""Write the exact certificates of the study's own examples."""

from pathlib import Path

from simgood.core.files import write_text
from simgood.study.conjectures.certificates import as_text
from simgood.study.conjectures.worked import worked_examples


def run(out: list[Path]) -> None:
    worked = worked_examples()
    for path in out:
        write_text(path, as_text(worked[path.stem].certificate()))
