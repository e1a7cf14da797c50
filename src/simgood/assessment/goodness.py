"""The paper's side of an assessment: the vote's own model, and the curves at its setting."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from simgood.assessment import curves
from simgood.assessment.candidates import Candidate
from simgood.assessment.diagnosis import Diagnosis
from simgood.assessment.held_out import HeldOut
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.settings import described
from simgood.assessment.workers import Workers
from simgood.core.types import Matrix, Record, Vector
from simgood.learning.evaluation import refit
from simgood.learning.model import Model, OneAgainstRest, Rule, WeightedVote

FoldLosses = dict[FoldKey, dict[curves.Pair, Matrix]]


@dataclass(frozen=True, eq=False)
class Goodness:
    model: Model  # the vote, on all the training rows
    weights: Vector
    diagnosis: Diagnosis
    in_sample: curves.InSample | None  # None if the curves were not asked for
    rows: list[Record] = field(default_factory=list)


def goodness_of(
    candidates: Mapping[str, Candidate], votes: Mapping[str, HeldOut], workers: Workers
) -> dict[str, Goodness]:
    """For those candidates that have `votes`."""
    calls = {name: partial(_on_the_sample, candidates[name], vote) for name, vote in votes.items()}
    found = dict(workers.run("curves", calls))
    fits = {name: each.in_sample for name, each in found.items() if each.in_sample}
    for name, losses in _held_out_losses(candidates, votes, fits, workers).items():
        rows = _rows(candidates[name], votes[name], fits[name], losses)
        found[name] = replace(found[name], rows=rows)
    return found


def margin_of(rule: Rule) -> float:
    """Of many classes, the least. A class that has no loss at a larger margin keeps that one."""
    if isinstance(rule, OneAgainstRest):
        return min(each.margin for each in rule.rules)
    return rule.margin


def _on_the_sample(candidate: Candidate, vote: HeldOut) -> Goodness:
    protocol, setting = candidate.protocol, candidate.settings[vote.choice.setting]
    model = refit(protocol.classes, setting, protocol.vote, vote.choice.place, protocol.final)
    _, block = setting.fit(protocol.known, protocol.known, protocol.columns)
    diagnosis, kernel = Diagnosis.of(candidate.title, setting, block, protocol)
    fit = None
    if protocol.options.curves:
        pairs = {curves.pair_of(*rivals) for rivals in curves.rivals(vote, protocol).items()}
        fit = curves.in_sample(block, kernel, sorted(pairs), margin_of(model.rule), protocol)
    return Goodness(model, _weights(model.rule, protocol), diagnosis, fit)


def _held_out_losses(
    candidates: Mapping[str, Candidate],
    votes: Mapping[str, HeldOut],
    fits: Mapping[str, curves.InSample],
    workers: Workers,
) -> dict[str, FoldLosses]:
    """At each candidate's usual setting, on the folds of the first repeat."""
    calls = {}
    for name, fit in fits.items():
        protocol = candidates[name].protocol
        setting = candidates[name].settings[votes[name].choice.setting]
        of_fold = partial(curves.fold_losses, setting, list(fit.goodness), fit.grid, protocol)
        for key, fold in protocol.folds.items():
            if key.repeat == 0:
                calls[name, key] = partial(of_fold, fold)
    losses: dict[str, FoldLosses] = {name: {} for name in fits}
    for (name, key), found in workers.run("held-out curves", calls):
        losses[name][key] = found
    return losses


def _rows(
    candidate: Candidate, vote: HeldOut, fit: curves.InSample, losses: FoldLosses
) -> list[Record]:
    protocol, goodness = candidate.protocol, []
    classes, options = protocol.classes.classes, protocol.options
    setting = described(candidate.settings[vote.choice.setting], options)
    for code, rival in curves.rivals(vote, protocol).items():
        pair = curves.pair_of(code, rival)
        of_pair = {key: by_pair[pair] for key, by_pair in losses.items()}
        rows = fit.goodness[pair] + curves.held_out_rows(pair, fit.grid, of_pair, protocol)
        about = {"label": classes[code], "against": classes[rival], "setting": setting}
        about |= {"definition": options.definition, "loss": "hinge"}
        goodness += [row | about for row in rows]
    return goodness


def _weights(rule: Rule, protocol: Protocol) -> Vector:
    """Of many classes, each reference's weight in the vote for its own."""
    references, codes = protocol.final.references, protocol.classes.codes
    weights = np.zeros(len(codes))
    if isinstance(rule, WeightedVote):
        weights[references] = rule.weights
    elif isinstance(rule, OneAgainstRest):
        for code, vote in zip(rule.codes, rule.rules, strict=True):
            assert isinstance(vote, WeightedVote)
            weights[references] += vote.weights * (codes[references] == code)
    return weights
