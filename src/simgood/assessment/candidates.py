"""The candidates of an assessment: one for each matrix file, and one for each family otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from simgood.assessment.choices import Family, check_names, families
from simgood.assessment.protocol import Protocol
from simgood.assessment.workers import Workers
from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.seeds import random_stream
from simgood.core.types import Indices, Matrix, Rows
from simgood.data.sample import View
from simgood.data.source import MATRIX_KINDS
from simgood.learning.candidate import Block, Candidate, ComputedOnce, FittedEachTime, Setting
from simgood.similarities.base import Similarity, options_text
from simgood.similarities.catalogue import Choice
from simgood.similarities.definiteness import Adjustment, Repair

TILE = 256


@dataclass(frozen=True, eq=False)
class Entrant:
    candidate: Candidate
    sample: Distribution  # over every row, with this input's own copies as one object

    @property
    def name(self) -> str:
        return self.candidate.name


@dataclass(frozen=True, eq=False)
class Lineup:
    """Makes the candidates. With each family's settings come the notes on what was decided."""

    protocol: Protocol
    workers: Workers
    center: bool = False
    repair: Repair | None = None

    def entrants(
        self, views: Sequence[View], choices: list[tuple[Choice, Options]]
    ) -> tuple[list[Entrant], list[str]]:
        check_names(choices, [view.kind for view in views])
        entrants: list[Entrant] = []
        notes = list(self._about_adjustments())
        for view in views:
            sample = Distribution.of(self.protocol.y, self.protocol.p, view.objects)
            for family in _families(view, choices):
                if objection := _objection(family, view):
                    notes.append(f"Not tried: {objection}.")
                    continue
                name = _unique_name(family, view, len(views), [other.name for other in entrants])
                settings, remarks = self._settings(name, family, view)
                entrants.append(Entrant(Candidate(name, settings), sample))
                notes += remarks
        return entrants, notes + list(_about_standardising(entrants))

    def describe(self, setting: Setting) -> str:
        """Every option that the setting used."""
        adjustments: Options = {"center": True} if self.center else {}
        if self.repair and isinstance(setting, ComputedOnce):
            adjustments["repair"] = self.repair
        return ", ".join(filter(None, [setting.similarity.setting, options_text(adjustments)]))

    def _settings(self, name: str, family: Family, view: View) -> tuple[list[Setting], list[str]]:
        """A similarity that needs no training rows is computed once, and treated like a file."""
        rng, first = random_stream(self.protocol.seed, "similarity"), family.members[0]
        if view.kind not in MATRIX_KINDS and not first.computed_once:
            settings = [FittedEachTime(member, view.values, rng) for member in family.members]
            return [self._adjusted(setting, repair=None) for setting in settings], []

        blocks: dict[str, Block] = {}
        computed: list[Setting] = []
        notes = []
        for member in family.members:
            is_file = view.kind in MATRIX_KINDS
            if not is_file:
                member = member.fitted(view.values, rng)
                notes += member.remarks
            key = "" if is_file else options_text(member.score_options)
            if key not in blocks:
                blocks[key] = self._scores(name, member, view)
                notes += self._prepare(name, member, blocks[key])
            setting = ComputedOnce(member, blocks[key], None if is_file else view.values)
            computed.append(self._adjusted(setting, self.repair))
        return computed, notes

    def _scores(self, name: str, similarity: Similarity, view: View) -> Block:
        rows = np.arange(len(view.values))
        if view.kind in MATRIX_KINDS:
            return Block(view.values, rows, self.protocol.known)
        columns = self.protocol.columns
        return Block(_in_tiles(name, similarity, view.values, columns, self.workers), rows, columns)

    def _prepare(self, name: str, similarity: Similarity, scores: Block) -> list[str]:
        """Make the block symmetric if it is to be repaired, and say what happens to it."""
        M, columns, notes = scores.S, scores.references, []
        if self.repair and not np.array_equal(M[columns], M[columns].T):
            M[columns] = (M[columns] + M[columns].T) / 2
            notes.append(f"{name} was averaged with its transpose, as part of the repair.")
        largest = max(M.max(), -M.min())
        if not similarity.is_distance and largest > 1 + 1e-6:
            notes.append(
                f"{name} reaches {largest:.6g}, outside [-1, 1]. It was divided by its largest "
                "absolute entry among the training rows, and held-out entries were clipped."
            )
        return notes

    def _adjusted(self, setting: Setting, repair: Repair | None) -> Setting:
        if not self.center and not repair:
            return setting
        return setting.adjusted(partial(Adjustment, center=self.center, repair=repair))

    def _about_adjustments(self) -> Iterator[str]:
        if self.center:
            yield "Each similarity was centred on the training rows."
        if self.repair:
            yield (
                f"Negative eigenvalues were repaired by {self.repair}, fitted on the training "
                "rows, wherever the setting says so."
            )


def _families(view: View, choices: list[tuple[Choice, Options]]) -> list[Family]:
    """A matrix file is one family. For distances, its members are the conversions."""
    found = list(families(view.kind, choices))
    if view.kind not in MATRIX_KINDS:
        return found
    found = found or list(families(view.kind, []))  # the choices were meant for another input
    members = [member for family in found for member in family.members]
    return [replace(found[0], members=members)]


def _objection(family: Family, view: View) -> str | None:
    objection = family.members[0].objection(view.values)
    if objection and family.asked_for:
        raise InputError(f"{objection}; choose another similarity")
    return objection


def _unique_name(family: Family, view: View, inputs: int, taken: list[str]) -> str:
    if view.kind in MATRIX_KINDS:
        name = view.name
    elif inputs > 1:
        name = f"{view.name}: {family.name}"
    else:
        name = family.name
    repeats = sum(other.partition(" #")[0] == name for other in taken)
    return f"{name} #{repeats + 1}" if repeats else name


def _about_standardising(entrants: list[Entrant]) -> Iterator[str]:
    def standardises(setting: Setting) -> bool:
        return setting.similarity.wants_standardized and setting.similarity.options["standardize"]

    names = [e.name for e in entrants if all(map(standardises, e.candidate.settings))]
    if names:
        yield f"Each feature was standardised on the training rows for {', '.join(names)}."


def _in_tiles(
    name: str, similarity: Similarity, rows: Rows, columns: Indices, workers: Workers
) -> Matrix:
    """The scores of every row against the `columns`. Half of a symmetric matrix is mirrored."""
    mirror = similarity.symmetric and len(columns) == len(rows)
    calls = {
        (i, j): partial(similarity.scores, rows[i : i + TILE], rows[columns[j : j + TILE]])
        for i in range(0, len(rows), TILE)
        for j in range(i if mirror else 0, len(columns), TILE)
    }
    M = np.empty((len(rows), len(columns)))
    for (i, j), tile in workers.run(name, calls):
        M[i : i + TILE, j : j + TILE] = tile
        if mirror:
            M[j : j + TILE, i : i + TILE] = tile.T
    return M
