"""All that is computed for a candidate. None of it depends on the other candidates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from simgood.assessment import curves
from simgood.assessment.baselines import baseline_rows
from simgood.assessment.candidates import Entrant, described
from simgood.assessment.held_out import HeldOut, score_fold
from simgood.assessment.protocol import Protocol
from simgood.assessment.workers import Workers
from simgood.core.errors import WARNING
from simgood.core.types import Record, Vector
from simgood.learning.candidate import ComputedOnce, Setting
from simgood.learning.evaluation import refit
from simgood.learning.model import Model, OneAgainstRest, Rule, SideBySide, WeightedVote
from simgood.similarities.definiteness import NEAREST_KERNEL
from simgood.similarities.own import LIKE_A_DISTANCE
from simgood.similarities.transformed import Transformed


@dataclass(frozen=True, eq=False)
class Measured:
    """A combination has no input of its own, no curves and no weights, but it has `members`."""

    input: str
    held_out: HeldOut
    setting: str
    margin: float
    model: Model | None  # refitted on all the training rows; None if it cannot take new ones
    notes: tuple[str, ...]  # on the folds
    remarks: tuple[str, ...] = ()  # on the candidate itself
    weights: Vector | None = None
    goodness: list[Record] = field(default_factory=list)
    diagnosis: Record | None = None
    baselines: list[Record] = field(default_factory=list)
    members: list[Record] = field(default_factory=list)


def held_out_errors(entrants: Mapping[str, Entrant], workers: Workers) -> dict[str, HeldOut]:
    calls = {
        (name, key): partial(score_fold, entrant.candidate, entrant.protocol, fold)
        for name, entrant in entrants.items()
        for key, fold in entrant.protocol.folds.items()
    }
    results = dict(workers.run("held-out errors", calls))
    return {
        name: HeldOut.of({key: results[name, key] for key in each.protocol.folds}, each.protocol)
        for name, each in entrants.items()
    }


def measure(entrants: Mapping[str, Entrant], workers: Workers) -> dict[str, Measured]:
    scored = held_out_errors(entrants, workers)
    calls = {name: partial(_on_the_sample, each, scored[name]) for name, each in entrants.items()}
    fits = dict(workers.run("curves", calls))
    by_fold = {
        (name, key): partial(
            curves.fold_losses,
            each.settings[scored[name].setting],
            list(fits[name][1].goodness),
            fits[name][1].grid,
            each.protocol,
            fold,
        )
        for name, each in entrants.items()
        for key, fold in each.protocol.folds.items()
        if key.repeat == 0
    }
    losses = dict(workers.run("held-out curves", by_fold))

    found = {}
    for name, (measured, fit) in fits.items():
        protocol, goodness = entrants[name].protocol, []
        for code, rival in curves.rivals(measured.held_out, protocol).items():
            pair = _pair(code, rival)
            of_pair = {key: loss[pair] for (own, key), loss in losses.items() if own == name}
            rows = fit.goodness[pair] + curves.held_out_rows(pair, fit.grid, of_pair, protocol)
            goodness += [row | {"label": code, "against": rival} for row in rows]
        found[name] = replace(measured, goodness=goodness)
        if protocol.method.baselines:
            rows = baseline_rows(entrants[name], fit.diagnosis["kernel"], workers)
            found[name] = replace(found[name], baselines=rows)
    return found


def takes_new_rows(setting: Setting) -> bool:
    """The transform of a matrix file needs each new row's similarity to itself."""
    is_file = isinstance(setting, ComputedOnce) and setting.values is None
    return not (is_file and isinstance(setting.similarity, Transformed))


def margin_of(rule: Rule) -> float:
    """Of many classes, the least. A class that has no loss at a larger margin keeps that one."""
    rules = rule.rules if isinstance(rule, OneAgainstRest) else [rule]
    return min(each.margin for each in rules)


def _on_the_sample(entrant: Entrant, held_out: HeldOut) -> tuple[Measured, curves.InSample]:
    protocol, setting = entrant.protocol, entrant.settings[held_out.setting]
    model = refit(protocol.rows, setting, protocol.method.learner, held_out.place, protocol.final)
    pairs = {_pair(code, rival) for code, rival in curves.rivals(held_out, protocol).items()}
    fit = curves.in_sample(setting, sorted(pairs), margin_of(model.rule), protocol)
    remarks = list(entrant.remarks)
    if fit.mended:
        remarks.append(NEAREST_KERNEL.format(name=entrant.title))
    if fit.is_reversed:
        remarks.append(WARNING + LIKE_A_DISTANCE.format(name=entrant.title))
    on_its_input = SideBySide([entrant.input], [model.similarities], [1.0])
    measured = Measured(
        input=entrant.input,
        held_out=held_out,
        setting=described(setting, protocol.method),
        margin=margin_of(model.rule),
        model=replace(model, similarities=on_its_input) if takes_new_rows(setting) else None,
        notes=protocol.notes,
        remarks=tuple(remarks),
        weights=_weights(model.rule, protocol),
        diagnosis=fit.diagnosis,
    )
    return measured, fit


def _pair(code: int, rival: int) -> curves.Pair:
    return min(code, rival), max(code, rival)


def _weights(rule: Rule, protocol: Protocol) -> Vector:
    """Of many classes, each reference's weight in the vote for its own."""
    references, codes = protocol.final.references, protocol.rows.codes
    weights = np.zeros(len(codes))
    if isinstance(rule, WeightedVote):
        weights[references] = rule.weights
    elif isinstance(rule, OneAgainstRest):
        for code, vote in zip(rule.codes, rule.rules, strict=True):
            assert isinstance(vote, WeightedVote)
            weights[references] += vote.weights * (codes[references] == code)
    return weights
