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

from simgood.assessment.candidates import Entrant, described
from simgood.assessment.held_out import FoldResult, HeldOut, score_fold
from simgood.assessment.lineup import COMBINATION
from simgood.assessment.measure import Measured, margin_of, takes_new_rows
from simgood.assessment.protocol import Protocol
from simgood.assessment.workers import Workers
from simgood.core.types import Indices, Record
from simgood.learning.candidate import Block, Candidate, Setting
from simgood.learning.evaluation import refit, tune
from simgood.learning.folds import Fold
from simgood.learning.learners import spread
from simgood.learning.model import SideBySide


@dataclass(frozen=True, eq=False)
class Part:
    """One setting that a member may take."""

    name: str
    input: str
    setting: Setting


@dataclass(frozen=True, eq=False)
class Stack:
    """Each part is scaled to the least spread among them, so that none is drowned."""

    parts: list[Part]

    def fit(self, train: Indices, rows: Indices, references: Indices) -> tuple[SideBySide, Block]:
        fits = [part.setting.fit(train, rows, references) for part in self.parts]
        spreads = [spread(block, without_diagonal=True) for _, block in fits]
        factors = [min(spreads) / each for each in spreads]
        S = np.hstack([factor * block.S for factor, (_, block) in zip(factors, fits, strict=True)])
        together = SideBySide([part.input for part in self.parts], [m for m, _ in fits], factors)
        return together, Block(S, rows, references, layers=len(fits))


@dataclass(frozen=True, eq=False)
class FoldResults:
    choices: dict[str, int]  # each member's part
    whole: FoldResult
    without: dict[str, FoldResult]


def combined(entrants: Mapping[str, Entrant], protocol: Protocol, workers: Workers) -> Measured:
    members = _members(entrants)
    calls = {key: partial(_fold, members, protocol, fold) for key, fold in protocol.folds.items()}
    results = dict(workers.run(COMBINATION, calls))
    held_out = HeldOut.of({key: result.whole for key, result in results.items()}, protocol)

    parts, rows = [], list[Record]()
    scoring = protocol.scoring(protocol.scored)
    for name, options in members.items():
        usual = Counter(result.choices[name] for result in results.values()).most_common(1)[0][0]
        parts.append(options[usual])
        without = HeldOut.of({key: r.without[name] for key, r in results.items()}, protocol).errors
        gain = scoring.difference(without, held_out.errors)
        rows.append(
            {"member": name, "similarity": parts[-1].name}
            | {"setting": described(parts[-1].setting, protocol.method)}
            | {"error_without": float(scoring.masses @ without), "adds": gain.value}
            | {"low": gain.low, "high": gain.high, "p_value": gain.p_value}
        )

    learner = protocol.method.learner
    fit = partial(refit, protocol.rows, Stack(parts), learner, held_out.place, protocol.final)
    ((_, model),) = workers.run(COMBINATION, {COMBINATION: fit})
    return Measured(
        input="",
        held_out=held_out,
        setting=" + ".join(part.name for part in parts),
        margin=margin_of(model.rule),
        model=model if all(takes_new_rows(part.setting) for part in parts) else None,
        notes=protocol.notes,
        members=rows,
    )


def _members(entrants: Mapping[str, Entrant]) -> dict[str, list[Part]]:
    has_one_input = len({entrant.input for entrant in entrants.values()}) == 1
    members: dict[str, list[Part]] = {}
    for name, entrant in entrants.items():
        parts = [Part(name, entrant.input, setting) for setting in entrant.settings]
        members.setdefault(name if has_one_input else entrant.input, []).extend(parts)
    return members


def _fold(members: dict[str, list[Part]], protocol: Protocol, fold: Fold) -> FoldResults:
    if protocol.rows.classes_among(fold.references) < 2:
        nothing = FoldResult(np.zeros((len(fold.test), protocol.rows.count)))
        return FoldResults(dict.fromkeys(members, 0), nothing, dict.fromkeys(members, nothing))
    choices = {name: _choice(parts, protocol, fold) for name, parts in members.items()}

    def score(left_out: str | None) -> FoldResult:
        parts = [members[name][place] for name, place in choices.items() if name != left_out]
        return score_fold(Candidate(COMBINATION, [Stack(parts)]), protocol, fold)

    return FoldResults(choices, score(None), {name: score(name) for name in members})


def _choice(parts: list[Part], protocol: Protocol, fold: Fold) -> int:
    if len(parts) == 1:
        return 0
    candidate = Candidate(COMBINATION, [part.setting for part in parts])
    return tune(protocol.rows, candidate, protocol.method.learner, fold).setting
