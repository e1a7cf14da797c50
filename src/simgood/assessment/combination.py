"""Several similarities as one candidate: their columns stand side by side.

The members are the inputs, each under the similarity and the setting that is best for it on the
inner folds. With one input, they are its similarities. A learner's own shares flatter noise, so
what a member adds is measured by leaving it out.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from simgood.assessment.candidates import COMBINATION, Candidate
from simgood.assessment.goodness import margin_of
from simgood.assessment.held_out import FoldResult, HeldOut
from simgood.assessment.measure import Result, kept_model, learner_row, predictor_of, takes_new_rows
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.settings import described
from simgood.assessment.widening import for_ranking
from simgood.assessment.workers import Workers
from simgood.core.target import Target, with_classes
from simgood.core.types import Indices, Matrix, Record, Vector
from simgood.learning.evaluation import tune
from simgood.learning.folds import Fold
from simgood.learning.learners import Learner, spread
from simgood.learning.model import Part, SideBySide
from simgood.learning.selection import Trials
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
        are_kernels = all(block.is_kernel for _, block in fits)
        return SideBySide(parts), Block(
            np.hstack(columns), rows, references, len(fits), are_kernels
        )

    def between(self, fitted: SideBySide, rows: Indices, references: Indices) -> Matrix:
        both = zip(self.picks, fitted.parts, strict=True)
        return np.hstack([p.factor * pick.setting.between(p, rows, references) for pick, p in both])


Members = dict[str, list[Pick]]


@dataclass(frozen=True, eq=False)
class FoldResults:
    places: dict[str, int]  # of each member's pick
    whole: FoldResult
    without: dict[str, Vector]  # the errors of the held-out rows, with each member left out


def combined(candidates: Mapping[str, Candidate], protocol: Protocol, workers: Workers) -> Result:
    is_dear = any(each.has_dear_scores for each in candidates.values())
    ranking, members = for_ranking(protocol, is_dear, is_kernel=False), _members(candidates)
    results, held_out, picks = _measured(members, ranking.learners, ranking, list(members), workers)
    rows = []
    for name, pick in zip(members, picks, strict=True):
        without = ranking.row_means({key: r.without[name] for key, r in results.items()})
        rows.append(_what_it_adds(name, pick, held_out.errors, without, ranking))

    fit = partial(kept_model, Stack(picks), held_out, ranking)
    ((_, model),) = workers.run(COMBINATION, {COMBINATION: fit})
    predictor = None
    if all(takes_new_rows(pick.candidate, pick.place) for pick in picks):
        assert isinstance(model.similarities, SideBySide)
        picked = [pick.candidate for pick in picks]
        predictor = predictor_of(picked, model.similarities.parts, model.rule, held_out)

    learner = ranking.learners[held_out.choice.learner].name
    learners = [learner_row(learner, _setting(picks), held_out, ranking)]
    if protocol.options.has_vote_beside:
        voting = {
            name: [pick for pick in offered if pick.place < pick.candidate.voting]
            for name, offered in members.items()
        }
        _, vote, its_picks = _measured(voting, [protocol.vote], protocol, [], workers)
        learners.append(learner_row("vote", _setting(its_picks), vote, protocol))
    return Result(
        input="",
        held_out=held_out,
        learner=learner,
        setting=_setting(picks),
        model=predictor,
        notes=ranking.notes,
        learners=learners,
        margin=margin_of(model.rule) if protocol.options.ranks_by_vote else np.nan,
        members=rows,
    )


def _members(candidates: Mapping[str, Candidate]) -> Members:
    has_one_input = len({each.view.name for each in candidates.values()}) == 1
    members: Members = {}
    for name, candidate in candidates.items():
        picks = [Pick(name, candidate, place) for place in range(len(candidate.settings))]
        members.setdefault(name if has_one_input else candidate.view.name, []).extend(picks)
    return members


def _measured(
    members: Members,
    learners: list[Learner],
    protocol: Protocol,
    left_out: list[str],
    workers: Workers,
) -> tuple[dict[FoldKey, FoldResults], HeldOut, list[Pick]]:
    """With the pick that each member took most often."""
    of_fold = partial(_fold, members, learners, left_out, protocol.target)
    calls = {key: partial(of_fold, fold) for key, fold in protocol.folds.items()}
    results = dict(workers.run(COMBINATION, calls))
    picks = []
    for name, offered in members.items():
        usual = Counter(result.places[name] for result in results.values()).most_common(1)[0][0]
        picks.append(offered[usual])
    return results, HeldOut.of({key: r.whole for key, r in results.items()}, protocol), picks


def _fold(
    members: Members, learners: list[Learner], left_out: list[str], target: Target, fold: Fold
) -> FoldResults:
    places = {name: _best(picks, learners, target, fold) for name, picks in members.items()}

    def score(without: str | None) -> FoldResult:
        picks = [members[name][place] for name, place in places.items() if name != without]
        return FoldResult.of([Stack(picks)], learners, target, fold)

    errors = {name: target.losses(score(name).scores, fold.test) for name in left_out}
    return FoldResults(places, score(None), errors)


def _best(picks: list[Pick], learners: list[Learner], target: Target, fold: Fold) -> int:
    if len(picks) == 1 or not target.varies_among(fold.references):
        return 0
    settings = [pick.setting for pick in picks]
    if learners[0].name == "vote":
        return tune(with_classes(target), settings, learners[0], fold).setting
    return Trials.of(target, settings, learners, fold).best(target).setting


def _setting(picks: list[Pick]) -> str:
    return " + ".join(pick.name for pick in picks)


def _what_it_adds(
    member: str, pick: Pick, whole: Vector, without: Vector, protocol: Protocol
) -> Record:
    scoring = protocol.scoring
    gain = scoring.difference(without, whole)
    return {
        "member": member,
        "similarity": pick.name,
        "setting": described(pick.setting, protocol.options),
        "error_without": scoring.error(without),
        "adds": gain.value,
        "low": gain.low,
        "high": gain.high,
        "p_value": gain.p_value,
    }
