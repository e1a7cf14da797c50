"""Several similarities as one candidate: their columns stand side by side in one program.

The members are the inputs, each under the similarity and the setting that is best for it on the
inner folds. With one input, they are its similarities. The program's own shares flatter noise, so
what a member adds is measured by leaving it out.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from simgood.assessment.candidates import COMBINATION, Candidate
from simgood.assessment.held_out import FoldResult, HeldOut, score_fold
from simgood.assessment.measure import Result, margin_of, predictor_of, takes_new_rows
from simgood.assessment.protocol import Protocol
from simgood.assessment.settings import described
from simgood.assessment.workers import Workers
from simgood.core.types import Indices, Record
from simgood.learning.evaluation import refit, tune
from simgood.learning.folds import Fold
from simgood.learning.learners import spread
from simgood.learning.model import Part, SideBySide
from simgood.learning.settings import Block, Setting


@dataclass(frozen=True, eq=False)
class Pick:
    """What a member may take: one of a candidate's settings."""

    name: str
    candidate: Candidate
    place: int

    @property
    def setting(self) -> Setting:
        return self.candidate.settings[self.place]


@dataclass(frozen=True, eq=False)
class Stack:
    """Each pick is scaled to the least spread among them, so that none is drowned."""

    picks: list[Pick]

    def fit(self, train: Indices, rows: Indices, references: Indices) -> tuple[SideBySide, Block]:
        fits = [pick.setting.fit(train, rows, references) for pick in self.picks]
        spreads = [spread(block, without_diagonal=True) for _, block in fits]
        parts, columns = [], []
        for pick, (fitted, block), own in zip(self.picks, fits, spreads, strict=True):
            factor = min(spreads) / own
            parts.append(Part.of(fitted, pick.candidate.view.name, factor))
            columns.append(factor * block.S)
        return SideBySide(parts), Block(np.hstack(columns), rows, references, layers=len(fits))


@dataclass(frozen=True, eq=False)
class FoldResults:
    places: dict[str, int]  # of each member's pick
    whole: FoldResult
    without: dict[str, FoldResult]


def combined(candidates: Mapping[str, Candidate], protocol: Protocol, workers: Workers) -> Result:
    members = _members(candidates)
    calls = {key: partial(_fold, members, protocol, fold) for key, fold in protocol.folds.items()}
    results = dict(workers.run(COMBINATION, calls))
    held_out = HeldOut.of({key: result.whole for key, result in results.items()}, protocol)

    picks, rows = [], []
    for name, offered in members.items():
        usual = Counter(result.places[name] for result in results.values()).most_common(1)[0][0]
        picks.append(offered[usual])
        without = HeldOut.of({key: r.without[name] for key, r in results.items()}, protocol)
        rows.append(_what_it_adds(name, offered[usual], held_out, without, protocol))

    stack, learner = Stack(picks), protocol.learner
    fit = partial(refit, protocol.target, stack, learner, held_out.place, protocol.final)
    ((_, model),) = workers.run(COMBINATION, {COMBINATION: fit})
    predictor = None
    if all(takes_new_rows(pick.candidate, pick.place) for pick in picks):
        assert isinstance(model.similarities, SideBySide)
        picked = [pick.candidate for pick in picks]
        predictor = predictor_of(picked, model.similarities.parts, model.rule)
    return Result(
        input="",
        held_out=held_out,
        setting=" + ".join(pick.name for pick in picks),
        margin=margin_of(model.rule),
        model=predictor,
        notes=protocol.notes,
        members=rows,
    )


def _members(candidates: Mapping[str, Candidate]) -> dict[str, list[Pick]]:
    has_one_input = len({each.view.name for each in candidates.values()}) == 1
    members: dict[str, list[Pick]] = {}
    for name, candidate in candidates.items():
        picks = [Pick(name, candidate, place) for place in range(len(candidate.settings))]
        members.setdefault(name if has_one_input else candidate.view.name, []).extend(picks)
    return members


def _fold(members: dict[str, list[Pick]], protocol: Protocol, fold: Fold) -> FoldResults:
    if not protocol.target.varies_among(fold.references):
        nothing = FoldResult(protocol.target.no_scores(fold.test))
        return FoldResults(dict.fromkeys(members, 0), nothing, dict.fromkeys(members, nothing))
    places = {name: _best(picks, protocol, fold) for name, picks in members.items()}

    def score(left_out: str | None) -> FoldResult:
        picks = [members[name][place] for name, place in places.items() if name != left_out]
        return score_fold([Stack(picks)], protocol, fold)

    return FoldResults(places, score(None), {name: score(name) for name in members})


def _best(picks: list[Pick], protocol: Protocol, fold: Fold) -> int:
    if len(picks) == 1:
        return 0
    return tune(protocol.target, [pick.setting for pick in picks], protocol.learner, fold).setting


def _what_it_adds(
    member: str, pick: Pick, whole: HeldOut, without: HeldOut, protocol: Protocol
) -> Record:
    scoring = protocol.scoring(protocol.scored)
    gain = scoring.difference(without.errors, whole.errors)
    return {
        "member": member,
        "similarity": pick.name,
        "setting": described(pick.setting, protocol.options),
        "error_without": float(scoring.masses @ without.errors),
        "adds": gain.value,
        "low": gain.low,
        "high": gain.high,
        "p_value": gain.p_value,
    }
