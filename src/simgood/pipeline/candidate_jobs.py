"""Reading an assessment's files, to find its candidates and what each of them depends on."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from simgood.assessment.candidates import COMBINATION, Candidate, candidates_of
from simgood.assessment.protocol import read
from simgood.core.types import MATRIX_KINDS
from simgood.pipeline.assessment_entry import AssessmentEntry, CandidateJob
from simgood.readers.inputs import named_inputs, tests_for
from simgood.readers.sample import Sample


def candidate_jobs(entry: AssessmentEntry) -> Iterator[CandidateJob]:
    sample = read(entry.data, entry.reading, entry.options)
    candidates, _ = candidates_of(sample, sample.views, entry.options)
    programs = 1 if sample.target.count == 2 else sample.target.count
    total = 0
    for name, each in candidates.items():
        own = _own_part(entry, each, sample).as_in_config
        of_curves = len(sample.target) * len(each.protocol.columns)
        of_model = len(each.ranking.final.train) ** 2 // 2  # a fit makes half as many copies
        size = max(of_curves, of_model) + each.view.values.size
        yield CandidateJob(name, each.view.name, own, size, programs * len(each.similarities))
        total += size
    if entry.options.combine:
        programs *= 3 * len(candidates)
        yield CandidateJob(COMBINATION, "", entry.as_in_config, total, programs)


def _own_part(entry: AssessmentEntry, candidate: Candidate, sample: Sample) -> AssessmentEntry:
    """With its own input and those that lead it, and its own similarity alone."""
    files = entry.data
    if not isinstance(files, dict):
        files = named_inputs(list(map(Path, files)))
    needed = [name for name in files if name in sample.leading or name == candidate.view.name]
    by_input = entry.reading.by_input(files)
    tests = tests_for(entry.reading.test, files)
    by_input["test"] = {name: test and str(test) for name, test in tests.items()}
    narrowed: dict[str, Any] = {
        option: {name: values[name] for name in needed if values[name] is not None} or None
        for option, values in by_input.items()
    }
    matched = {name for view in sample.views if view.name in needed for name in view.matched}
    for option, names in entry.reading.named_columns.items():
        narrowed[option] = [name for name in names if name in matched] or None
    similarity = [{"name": each.choice} | each.options for each in candidate.entries]
    if not candidate.entries and candidate.view.kind not in MATRIX_KINDS:
        similarity = [{"name": candidate.title}]
    return AssessmentEntry(
        {name: str(files[name]) for name in needed},
        replace(entry.reading, **narrowed),
        replace(entry.options, similarity=similarity, combine=False),
    )
