"""All that is computed for a candidate. None of it depends on the other candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from simgood.assessment.baselines import baseline_rows
from simgood.assessment.candidates import Candidate
from simgood.assessment.diagnosis import Diagnosis
from simgood.assessment.goodness import Goodness, goodness_of, margin_of
from simgood.assessment.held_out import FoldResult, HeldOut
from simgood.assessment.protocol import DENSE_ROWS, FoldKey, Protocol
from simgood.assessment.settings import described
from simgood.assessment.workers import Workers
from simgood.core.types import MATRIX_KINDS, Record, Vector
from simgood.learning.evaluation import refit
from simgood.learning.model import Model, Part, ReferenceMap, Rule
from simgood.learning.settings import Fittable, Setting
from simgood.prediction.predictor import Predictor
from simgood.similarities.transformed import Transformed


@dataclass(frozen=True, eq=False)
class Result:
    """Of one candidate. A combination has no input, curves or weights, but it has `members`."""

    input: str
    held_out: HeldOut
    learner: str
    setting: str
    model: Predictor | None  # refitted on all the training rows; None if it cannot take new ones
    notes: Sequence[str]  # on the folds
    learners: list[Record] = field(default_factory=list)
    remarks: Sequence[str] = ()  # on the candidate itself
    margin: float = np.nan  # the vote's, as are the weights
    weights: Vector | None = None
    goodness: list[Record] = field(default_factory=list)
    diagnosis: Record | None = None
    baselines: list[Record] = field(default_factory=list)
    members: list[Record] = field(default_factory=list)


def measure(candidates: Mapping[str, Candidate], workers: Workers) -> dict[str, Result]:
    """For prepared candidates. Each step takes them all at once, to keep the workers busy."""
    ranked, votes = held_out_errors(candidates, workers)
    goodness = goodness_of(candidates, votes, workers)
    calls = {
        name: partial(_result, each, ranked[name], votes.get(name), goodness.get(name))
        for name, each in candidates.items()
    }
    is_large = any(len(each.ranking.final.references) > DENSE_ROWS for each in candidates.values())
    results = dict((Workers(1) if is_large else workers).run("models", calls))
    for name, candidate in candidates.items():
        if candidate.protocol.options.baselines:
            facts = results[name].diagnosis or {}
            rows = baseline_rows(candidate, facts["kernel"], workers)
            results[name] = replace(results[name], baselines=rows)
    return results


def held_out_errors(
    candidates: Mapping[str, Candidate], workers: Workers
) -> tuple[dict[str, HeldOut], dict[str, HeldOut]]:
    """Under the learner that ranks them; and under the vote, if that is wanted."""
    calls = {
        (name, key): partial(_fold, each, key)
        for name, each in candidates.items()
        for key in each.ranking.folds
    }
    found: dict[FoldKey, list[FoldResult]] = {}
    ranked, votes = {}, {}
    for (name, key), results in workers.run("held-out errors", calls):
        found[key], candidate = results, candidates[name]
        if len(found) == len(candidate.ranking.folds):  # the trials are large, so none is kept
            ranked[name] = HeldOut.of({key: r[0] for key, r in found.items()}, candidate.ranking)
            if results[-1].is_vote:
                votes[name] = HeldOut.of(
                    {key: r[-1] for key, r in found.items()}, candidate.ranking
                )
            found = {}
    return ranked, votes


def kept_model(setting: Fittable, held_out: HeldOut, ranking: Protocol) -> Model:
    _, learner, place = held_out.choice
    return refit(ranking.target, setting, ranking.learners[learner], place, ranking.final)


def takes_new_rows(candidate: Candidate, setting: int) -> bool:
    """The transform of a matrix file needs each new row's similarity to itself."""
    is_transformed = isinstance(candidate.similarities[setting], Transformed)
    return not (is_transformed and candidate.view.kind in MATRIX_KINDS)


def predictor_of(
    candidates: Sequence[Candidate], parts: Sequence[Part], rule: Rule, held_out: HeldOut
) -> Predictor:
    """With one part for each of the candidates. It gets its name if it wins."""
    encodings = {each.view.name: each.view.encoding for each in candidates}
    classes, temperature = np.empty(0), None
    if held_out.of_classes:
        classes = np.array(candidates[0].protocol.classes.classes)
        temperature = held_out.of_classes.temperature
    return Predictor("", classes, parts, rule, encodings, list(encodings), temperature)


def learner_row(learner: str, setting: str, held_out: HeldOut, protocol: Protocol) -> Record:
    return {"learner": learner} | protocol.scoring.columns(held_out.errors) | {"setting": setting}


def _fold(candidate: Candidate, key: FoldKey) -> list[FoldResult]:
    """The first ranks the candidate. The vote comes last, if at all."""
    ranking, protocol, settings = candidate.ranking, candidate.protocol, candidate.settings
    results = [FoldResult.of(settings, ranking.learners, ranking.target, ranking.folds[key])]
    if protocol.options.has_vote_beside:
        voting = settings[: candidate.voting]
        results.append(FoldResult.of(voting, [protocol.vote], protocol.target, protocol.folds[key]))
    return results


def _result(
    candidate: Candidate, held_out: HeldOut, vote: HeldOut | None, goodness: Goodness | None
) -> Result:
    ranking, options = candidate.ranking, candidate.protocol.options
    setting = candidate.settings[held_out.choice.setting]
    diagnosis = goodness.diagnosis if goodness else _diagnosis(candidate.title, setting, ranking)

    predictor = None
    if takes_new_rows(candidate, held_out.choice.setting):
        if goodness and options.ranks_by_vote:
            model = goodness.model
        else:
            model = kept_model(setting, held_out, ranking)
        assert isinstance(model.similarities, ReferenceMap)
        part = Part.of(model.similarities, candidate.view.name, factor=1.0)
        predictor = predictor_of([candidate], [part], model.rule, held_out)

    learner, text = ranking.learners[held_out.choice.learner].name, described(setting, options)
    learners = [learner_row(learner, text, held_out, ranking)]
    if vote and options.has_vote_beside:
        learners.append(learner_row("vote", diagnosis.row["setting"], vote, ranking))
    result = Result(
        input=candidate.view.name,
        held_out=held_out,
        learner=learner,
        setting=text,
        model=predictor,
        notes=ranking.notes,
        learners=learners,
        remarks=[*candidate.remarks, *diagnosis.remarks],
        weights=np.full(len(ranking.target), np.nan),
        diagnosis=diagnosis.row,
    )
    if not goodness:
        return result
    margin = margin_of(goodness.model.rule)
    return replace(result, margin=margin, weights=goodness.weights, goodness=goodness.rows)


def _diagnosis(name: str, setting: Setting, protocol: Protocol) -> Diagnosis:
    _, block = setting.fit(protocol.known, protocol.columns, protocol.columns)
    return Diagnosis.of(name, setting, block, protocol)[0]
