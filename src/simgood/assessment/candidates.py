"""Which candidates there are: one for each matrix file, and otherwise one for each similarity."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from simgood.assessment.entries import Entry, at_each_setting, check_suited
from simgood.assessment.options import Measuring
from simgood.assessment.protocol import Protocol, plan
from simgood.assessment.swamping import about_swamping
from simgood.assessment.widening import for_ranking
from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.types import MATRIX_KINDS
from simgood.learning.settings import Setting
from simgood.readers.sample import Sample, View
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import find_similarity, is_own, similarities_for
from simgood.similarities.nature import share_a_scale, why_not_standardized
from simgood.similarities.transformed import with_transform

COMBINATION = "combination"


@dataclass(frozen=True, eq=False)
class Candidate:
    """One similarity on one input, with the settings that the folds choose among."""

    title: str  # its name where there is no other input
    view: View
    protocol: Protocol
    similarities: list[Similarity]  # one for each setting
    voting: int  # the paper's vote chooses among so many of the first settings
    entries: Sequence[Entry] = ()  # that asked for it; none if it is one of the usual ones
    said_to_be_kernel: bool = False  # by the user

    # `prepared` adds these, because they may take long.
    settings: Sequence[Setting] = ()
    remarks: Sequence[str] = ()  # what was done to its scores, for the user to read

    @cached_property
    def ranking(self) -> Protocol:
        """How the learner that ranks it is fitted."""
        is_kernel = all(each.is_sure_kernel for each in self.similarities)
        is_adjusted = self.protocol.options.center
        return for_ranking(self.protocol, self.has_dear_scores, is_kernel and not is_adjusted)

    @property
    def has_dear_scores(self) -> bool:
        """In landmark mode, such scores exist only against the landmarks."""
        return self.view.kind not in MATRIX_KINDS and self.similarities[0].computed_once

    @property
    def is_unscaled(self) -> bool:
        """Whether a feature with a large spread outweighs the others, at every setting."""
        if self.runs_own_code or self.similarities[0].name == "jaccard":
            return False
        return not any(each.options.get("standardize") for each in self.similarities)

    @property
    def runs_own_code(self) -> bool:
        return any(is_own(entry.choice) for entry in self.entries)


def candidates_of(
    sample: Sample, views: list[View], options: Measuring
) -> tuple[dict[str, Candidate], list[str]]:
    """Each under its name in the ranking; and notes on what is tried, and what is not."""
    for entry in options.entries:
        check_suited(entry, [view.kind for view in views])
    candidates: dict[str, Candidate] = {}
    reserved = [COMBINATION] if options.combine else []
    notes = []
    for view in views:
        tried = []
        for candidate in _on_input(view, plan(sample, [view], options)):
            objection = candidate.similarities[0].objection(view.values)
            if objection and candidate.entries:
                raise InputError(f"{objection}; choose another similarity")
            if objection:
                notes.append(f"Not tried on {view.name}: {objection}.")
            else:
                tried.append(candidate)
        for candidate in tried:
            name = candidate.title
            if len(views) > 1 and view.kind not in MATRIX_KINDS:
                name = f"{view.name}: {name}"
            candidates[_unique(name, [*candidates, *reserved])] = candidate
        notes += _about_standardizing(view, tried, options)
        unscaled = [each.title for each in tried if each.is_unscaled]
        were_asked_for = bool(options.entries) or len(unscaled) == len(tried)
        can_standardize = any(c.is_unscaled and c.similarities[0].wants_standardized for c in tried)
        notes += about_swamping(view, unscaled, were_asked_for, can_standardize)
    if options.combine and len(candidates) < 2:
        raise InputError("--combine needs at least two candidates; add a file or a --similarity")
    return candidates, notes


def _on_input(view: View, protocol: Protocol) -> list[Candidate]:
    """An input that suits none of the entries gets the usual similarities. A matrix file is one
    candidate, and for distances its settings are the conversions."""
    standardize = protocol.options.standardize
    if standardize is None:
        standardize = view.kind == "features" and not why_not_standardized(view.values)
    entries = [entry for entry in protocol.options.entries if entry.suits(view.kind)]
    found = [_asked_for(entry, view, protocol, bool(standardize)) for entry in entries]
    if not entries:
        found = [
            Candidate(
                name, view, protocol, *_settings(similarity, {}, view, protocol, bool(standardize))
            )
            for name, similarity in similarities_for(view.kind).items()
            if similarity.is_usual_for(view.values)
        ]
    if view.kind not in MATRIX_KINDS:
        return found
    similarities = [each for candidate in found for each in candidate.similarities]
    said = found[0].said_to_be_kernel
    return [Candidate(view.name, view, protocol, similarities, len(similarities), entries, said)]


def _asked_for(entry: Entry, view: View, protocol: Protocol, standardize: bool) -> Candidate:
    plain = find_similarity(view.kind, entry.choice)
    if is_own(entry.choice) and entry.title:
        plain.name = entry.title
    options = {name: value for name, value in entry.options.items() if name != "kernel"}
    similarity = with_transform(plain, options)
    declares_kernel = is_own(entry.choice) and similarity is plain and plain.kernel
    return Candidate(
        entry.title or similarity.name,
        view,
        protocol,
        *_settings(similarity, options, view, protocol, standardize),
        [entry],
        said_to_be_kernel=bool(entry.options.get("kernel", declares_kernel)),
    )


def _settings(
    similarity: Similarity, given: Options, view: View, protocol: Protocol, standardize: bool
) -> tuple[list[Similarity], int]:
    """All that are tried, and how many of them are for the vote."""
    voting = at_each_setting(similarity, similarity.settings, given, standardize)
    if protocol.options.ranks_by_vote:
        return voting, len(voting)
    every = [*similarity.settings, *similarity.more_settings]
    is_a_guess = standardize and protocol.options.standardize is None
    if is_a_guess and similarity.more_settings and share_a_scale(view.values):
        every += [setting | {"standardize": False} for setting in every]
    return at_each_setting(similarity, every, given, standardize), len(voting)


def _unique(name: str, taken: list[str]) -> str:
    repeats = sum(other.partition(" #")[0] == name for other in taken)
    return f"{name} #{repeats + 1}" if repeats else name


def _about_standardizing(view: View, candidates: list[Candidate], options: Measuring) -> list[str]:
    optional = [each for each in candidates if each.similarities[0].wants_standardized]
    standardized = ", ".join(
        candidate.title
        for candidate in optional
        if all(similarity.options["standardize"] for similarity in candidate.similarities)
    )
    if standardized:
        return [
            f"{view.name}: each feature was standardised on the training rows for {standardized}."
        ]
    if optional and options.standardize is None and (why := why_not_standardized(view.values)):
        return [f"{view.name}: the features are {why}, and so were taken as they are."]
    return []
