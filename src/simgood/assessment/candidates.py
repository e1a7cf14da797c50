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
from simgood.core.options import Options, identity
from simgood.core.precision import entry_error
from simgood.core.seeds import random_stream
from simgood.core.types import Indices, Matrix, Rows
from simgood.data.sample import View
from simgood.data.source import MATRIX_KINDS
from simgood.learning.candidate import Block, Candidate, ComputedOnce, FittedEachTime, Setting
from simgood.similarities.base import Similarity, evenly_spaced, in_blocks, options_text
from simgood.similarities.catalogue import Choice
from simgood.similarities.definiteness import Adjustment, Repair, check_kernel
from simgood.similarities.precomputed import with_serials
from simgood.similarities.transformed import Transformed

TILE = 256
PREVIEW_ROWS = 500
AVERAGED = "{name} was averaged with its transpose, as part of the repair."


@dataclass(frozen=True, eq=False)
class Entrant:
    candidate: Candidate
    sample: Distribution  # over every row, with this input's own copies as one object
    remarks: tuple[str, ...] = ()  # what was done to its scores, for the user to read

    @property
    def name(self) -> str:
        return self.candidate.name


@dataclass(frozen=True, eq=False)
class Lineup:
    """Makes the candidates for some inputs, from the similarities that the user chose."""

    views: Sequence[View]
    choices: list[tuple[Choice, Options]]
    protocol: Protocol
    workers: Workers
    center: bool = False
    repair: Repair | None = None

    def entrants(self) -> list[Entrant]:
        check_names(self.choices, [view.kind for view in self.views])
        entrants: list[Entrant] = []
        for view, family in self._pairs():
            if not _objection(family, view):
                taken = [other.name for other in entrants]
                name = _unique_name(family, view, len(self.views), taken)
                entrants.append(self._entrant(name, family, view))
        return entrants

    def notes(self, entrants: list[Entrant]) -> Iterator[str]:
        """What was decided in making them."""
        if self.center:
            yield "Each similarity was centred on the training rows."
        if self.repair:
            yield (
                f"Negative eigenvalues were repaired by {self.repair}, fitted on the training "
                "rows, wherever the setting says so."
            )
        for view, family in self._pairs():
            if objection := _objection(family, view):
                yield f"Not tried: {objection}."
        for entrant in entrants:
            yield from entrant.remarks
        standardised = [entrant.name for entrant in entrants if _standardises(entrant)]
        if standardised:
            names = ", ".join(standardised)
            yield f"Each feature was standardised on the training rows for {names}."

    def describe(self, setting: Setting) -> str:
        """Every option that the setting used."""
        adjustments: Options = {"center": True} if self.center else {}
        if self.repair and isinstance(setting, ComputedOnce):
            adjustments["repair"] = self.repair
        return ", ".join(filter(None, [setting.similarity.setting, options_text(adjustments)]))

    def _pairs(self) -> list[tuple[View, Family]]:
        return [(view, family) for view in self.views for family in _families(view, self.choices)]

    def _entrant(self, name: str, family: Family, view: View) -> Entrant:
        """A similarity that needs no training rows is computed once, and treated like a file."""
        sample = Distribution.of(self.protocol.y, self.protocol.p, view.objects)
        rng, members = random_stream(self.protocol.seed, "similarity"), family.members
        is_file = view.kind in MATRIX_KINDS
        if family.said_to_be_kernel:
            for member in members:
                _check_kernel(name, self._preview(member, view)[1])
        if not is_file and not members[0].computed_once:
            refitted = [FittedEachTime(member, view.values, rng) for member in members]
            settings = [self._adjusted(setting, repair=None) for setting in refitted]
            return Entrant(Candidate(name, settings), sample, self._about(name, members[0], view))

        blocks: dict[object, Block] = {}
        settings, remarks = [], []
        for member in members:
            if not is_file:
                member = member.fitted(view.values, rng)
                remarks += member.remarks
            is_as_given = is_file and not isinstance(member, Transformed)
            key = None if is_as_given else identity(member.score_options)
            if key not in blocks:
                blocks[key] = self._scores(name, member, view)
                if self.repair and _make_symmetric(blocks[key]):
                    remarks.append(AVERAGED.format(name=name))
                if not member.is_distance:
                    remarks += _about_range(name, blocks[key].S)
            setting = ComputedOnce(member, blocks[key], None if is_file else view.values)
            settings.append(self._adjusted(setting, self.repair))
        return Entrant(Candidate(name, settings), sample, tuple(remarks))

    def _preview(self, similarity: Similarity, view: View) -> tuple[Similarity, Matrix]:
        """Fitted as in the first fold, with its matrix among some of that fold's training rows."""
        train = next(iter(self.protocol.folds.values())).train
        some = evenly_spaced(train, PREVIEW_ROWS)
        if view.kind in MATRIX_KINDS:
            S = _of_file(similarity, view)[np.ix_(some, some)]
            return similarity, similarity.bounding(S)(S) if similarity.is_distance else S
        rng = random_stream(self.protocol.seed, "similarity")
        fitted = similarity.fitted(view.values[train], rng)
        return fitted, fitted(view.values[some], view.values[some])

    def _about(self, name: str, similarity: Similarity, view: View) -> tuple[str, ...]:
        """For one that is fitted in each fold. Only a user's own code can surprise."""
        inner = similarity.inner if isinstance(similarity, Transformed) else similarity
        if similarity.bounded and inner.bounded:
            return ()
        fitted, S = self._preview(similarity, view)
        return (*fitted.remarks, *_about_range(name, S))

    def _scores(self, name: str, similarity: Similarity, view: View) -> Block:
        rows = np.arange(view.values.shape[0])
        if view.kind in MATRIX_KINDS:
            return Block(_of_file(similarity, view), rows, self.protocol.known)
        columns = self.protocol.columns
        return Block(_in_tiles(name, similarity, view.values, columns, self.workers), rows, columns)

    def _adjusted(self, setting: Setting, repair: Repair | None) -> Setting:
        if not self.center and not repair:
            return setting
        return setting.adjusted(partial(Adjustment, center=self.center, repair=repair))


def _families(view: View, choices: list[tuple[Choice, Options]]) -> list[Family]:
    """A matrix file is one family. For distances, its members are the conversions."""
    found = list(families(view.kind, choices))
    if view.kind not in MATRIX_KINDS:
        return found
    found = found or list(families(view.kind, []))  # the choices were meant for another input
    members = [member for family in found for member in family.members]
    return [replace(found[0], members=members)]


def _of_file(similarity: Similarity, view: View) -> Matrix:
    """The matrix as it is, unless it is to be transformed."""
    if not isinstance(similarity, Transformed):
        return view.values
    if view.values.shape[0] != view.values.shape[1]:
        raise InputError(
            "a transform needs each row's similarity to itself, which a matrix of test rows lacks; "
            "transform both matrices yourself, or leave out the test rows"
        )
    rows = with_serials(view.values)
    return in_blocks(similarity.fitted(rows, np.random.default_rng(0)), rows, rows)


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


def _check_kernel(name: str, S: Matrix) -> None:
    scale = max(float(np.abs(S).max()), 1)
    check_kernel(name, S / scale, entry_error(S) / scale)


def _about_range(name: str, S: Matrix) -> list[str]:
    largest = max(S.max(), -S.min())
    if largest <= 1 + 1e-6:
        return []
    return [
        f"{name} reaches {largest:.6g}, outside [-1, 1]. It was divided by its largest absolute "
        "entry among the training rows, and held-out entries were clipped."
    ]


def _standardises(entrant: Entrant) -> bool:
    similarities = [setting.similarity for setting in entrant.candidate.settings]
    return all(each.wants_standardized and each.options["standardize"] for each in similarities)


def _make_symmetric(block: Block) -> bool:
    """Average the part among the references with its transpose, and say if that changed it."""
    among = block.S[block.references]
    if np.array_equal(among, among.T):
        return False
    block.S[block.references] = (among + among.T) / 2
    return True


def _in_tiles(
    name: str, similarity: Similarity, rows: Rows, columns: Indices, workers: Workers
) -> Matrix:
    """The scores of every row against the `columns`. Half of a symmetric matrix is mirrored."""
    height = rows.shape[0]
    mirror = similarity.symmetric and len(columns) == height
    calls = {
        (i, j): partial(similarity.scores, rows[i : i + TILE], rows[columns[j : j + TILE]])
        for i in range(0, height, TILE)
        for j in range(i if mirror else 0, len(columns), TILE)
    }
    M = np.empty((height, len(columns)))
    for (i, j), tile in workers.run(name, calls):
        M[i : i + TILE, j : j + TILE] = tile
        if mirror:
            M[j : j + TILE, i : i + TILE] = tile.T
    return M
