"""What is said of a file travels with what was made of it."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, eq=False, kw_only=True)
class Noted:
    notes: tuple[str, ...] = ()

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))
