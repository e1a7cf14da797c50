"""All that is computed for a candidate. None of it depends on the other candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from simgood.assessment import curves
from simgood.assessment.baselines import baseline_rows
from simgood.assessment.candidates import Candidate
from simgood.assessment.held_out import HeldOut, score_fold
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.settings import described
from simgood.assessment.workers import Workers
from simgood.core.errors import WARNING
from simgood.core.types import MATRIX_KINDS, Matrix, Record, Vector
from simgood.learning.evaluation import refit
from simgood.learning.model import OneAgainstRest, Part, ReferenceMap, Rule, WeightedVote
from simgood.prediction.predictor import Predictor
from simgood.similarities.definiteness import NEAREST_KERNEL
from simgood.similarities.own import LIKE_A_DISTANCE
from simgood.similarities.transformed import Transformed

FoldLosses = dict[FoldKey, dict[curves.Pair, Matrix]]


@dataclass(frozen=True, eq=False)
class Result:
    """Of one candidate. A combination has no input, curves or weights, but it has `members`."""

    input: str
    held_out: HeldOut
    setting: str
    margin: float
    model: Predictor | None  # refitted on all the training rows; None if it cannot take new ones
    notes: Sequence[str]  # on the folds
    remarks: Sequence[str] = ()  # on the candidate itself
    weights: Vector | None = None
    goodness: list[Record] = field(default_factory=list)
    diagnosis: Record | None = None
    baselines: list[Record] = field(default_factory=list)
    members: list[Record] = field(default_factory=list)


def measure(candidates: Mapping[str, Candidate], workers: Workers) -> dict[str, Result]:
    """For prepared candidates. Each step takes them all at once, to keep the workers busy."""
    scored = held_out_errors(candidates, workers)
    calls = {name: partial(_on_the_sample, each, scored[name]) for name, each in candidates.items()}
    fits = dict(workers.run("curves", calls))
    losses = _held_out_losses(candidates, fits, workers)
    results = {}
    for name, (result, fit) in fits.items():
        candidate = candidates[name]
        goodness = _goodness(candidate.protocol, result.held_out, fit, losses[name])
        baselines = []
        if candidate.protocol.options.baselines:
            baselines = baseline_rows(candidate, fit.diagnosis["kernel"], workers)
        results[name] = replace(result, goodness=goodness, baselines=baselines)
    return results


def held_out_errors(candidates: Mapping[str, Candidate], workers: Workers) -> dict[str, HeldOut]:
    calls = {
        (name, key): partial(score_fold, each.settings, each.protocol, fold)
        for name, each in candidates.items()
        for key, fold in each.protocol.folds.items()
    }
    results = dict(workers.run("held-out errors", calls))
    return {
        name: HeldOut.of({key: results[name, key] for key in each.protocol.folds}, each.protocol)
        for name, each in candidates.items()
    }


def takes_new_rows(candidate: Candidate, setting: int) -> bool:
    """The transform of a matrix file needs each new row's similarity to itself."""
    is_transformed = isinstance(candidate.similarities[setting], Transformed)
    return not (is_transformed and candidate.view.kind in MATRIX_KINDS)


def predictor_of(candidates: Sequence[Candidate], parts: Sequence[Part], rule: Rule) -> Predictor:
    """With one part for each of the candidates. It gets its name if it wins."""
    encodings = {each.view.name: each.view.encoding for each in candidates}
    classes = np.array(candidates[0].protocol.target.classes)
    return Predictor("", classes, parts, rule, encodings, list(encodings))


def margin_of(rule: Rule) -> float:
    """Of many classes, the least. A class that has no loss at a larger margin keeps that one."""
    if isinstance(rule, OneAgainstRest):
        return min(each.margin for each in rule.rules)
    return rule.margin


def _on_the_sample(candidate: Candidate, held_out: HeldOut) -> tuple[Result, curves.InSample]:
    protocol = candidate.protocol
    setting = candidate.settings[held_out.setting]
    model = refit(protocol.target, setting, protocol.learner, held_out.place, protocol.final)
    pairs = {curves.pair_of(*rivals) for rivals in curves.rivals(held_out, protocol).items()}
    fit = curves.in_sample(setting, sorted(pairs), margin_of(model.rule), protocol)

    remarks = list(candidate.remarks)
    if fit.mended:
        remarks.append(NEAREST_KERNEL.format(name=candidate.title))
    if fit.is_reversed:
        remarks.append(WARNING + LIKE_A_DISTANCE.format(name=candidate.title))
    predictor = None
    if takes_new_rows(candidate, held_out.setting):
        assert isinstance(model.similarities, ReferenceMap)
        part = Part.of(model.similarities, candidate.view.name, factor=1.0)
        predictor = predictor_of([candidate], [part], model.rule)
    result = Result(
        input=candidate.view.name,
        held_out=held_out,
        setting=described(setting, protocol.options),
        margin=margin_of(model.rule),
        model=predictor,
        notes=protocol.notes,
        remarks=remarks,
        weights=_weights(model.rule, protocol),
        diagnosis=fit.diagnosis,
    )
    return result, fit


def _held_out_losses(
    candidates: Mapping[str, Candidate],
    fits: Mapping[str, tuple[Result, curves.InSample]],
    workers: Workers,
) -> dict[str, FoldLosses]:
    """At each candidate's usual setting, on the folds of the first repeat."""
    calls = {}
    for name, (result, fit) in fits.items():
        protocol = candidates[name].protocol
        setting = candidates[name].settings[result.held_out.setting]
        of_fold = partial(curves.fold_losses, setting, list(fit.goodness), fit.grid, protocol)
        for key, fold in protocol.folds.items():
            if key.repeat == 0:
                calls[name, key] = partial(of_fold, fold)
    losses: dict[str, FoldLosses] = {name: {} for name in fits}
    for (name, key), found in workers.run("held-out curves", calls):
        losses[name][key] = found
    return losses


def _goodness(
    protocol: Protocol, held_out: HeldOut, fit: curves.InSample, losses: FoldLosses
) -> list[Record]:
    goodness, classes = [], protocol.target.classes
    for code, rival in curves.rivals(held_out, protocol).items():
        pair = curves.pair_of(code, rival)
        of_pair = {key: by_pair[pair] for key, by_pair in losses.items()}
        rows = fit.goodness[pair] + curves.held_out_rows(pair, fit.grid, of_pair, protocol)
        about = {"label": classes[code], "against": classes[rival]}
        about |= {"definition": protocol.options.definition, "loss": "hinge"}
        goodness += [row | about for row in rows]
    return goodness


def _weights(rule: Rule, protocol: Protocol) -> Vector:
    """Of many classes, each reference's weight in the vote for its own."""
    references, codes = protocol.final.references, protocol.target.codes
    weights = np.zeros(len(codes))
    if isinstance(rule, WeightedVote):
        weights[references] = rule.weights
    elif isinstance(rule, OneAgainstRest):
        for code, vote in zip(rule.codes, rule.rules, strict=True):
            assert isinstance(vote, WeightedVote)
            weights[references] += vote.weights * (codes[references] == code)
    return weights
