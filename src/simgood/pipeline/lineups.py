"""Reading an assessment's files, and finding its candidates."""

from collections.abc import Iterator
from pathlib import Path

from simgood.assessment.lineup import COMBINATION, Contender, lineup
from simgood.assessment.method import Method, split_options
from simgood.assessment.protocol import plan
from simgood.core.options import Options
from simgood.pipeline.assessments import CandidateJob
from simgood.readers.inputs import named_inputs, one_for_each, tests_for
from simgood.readers.sample import Sample, read_sample
from simgood.readers.source import MATRIX_KINDS

BY_INPUT = ("kind", "missing_pairs", "score_column")


def read(options: Options) -> tuple[Sample, Method]:
    reading, method = split_options({k: v for k, v in options.items() if k != "files"})
    return read_sample(options["files"], **reading), method


def candidate_jobs(options: Options) -> Iterator[CandidateJob]:
    sample, method = read(options)
    contenders = lineup(sample.views, method).contenders
    columns = {view: len(plan(sample, [view], method).columns) for view in sample.views}
    sizes = {view: len(sample.codes) * columns[view] + view.values.size for view in sample.views}
    programs = 1 if len(sample.classes) == 2 else len(sample.classes)
    for name, contender in contenders.items():
        own = _own_options(options, contender, sample.leading)
        settings = len(contender.family.members)
        yield CandidateJob(
            name, contender.view.name, own, sizes[contender.view], programs * settings
        )
    if method.combine:
        size = sum(sizes[contender.view] for contender in contenders.values())
        yield CandidateJob(COMBINATION, "", options, size, programs * 3 * len(contenders))


def _own_options(options: Options, contender: Contender, leading: set[str]) -> Options:
    """With its own input and those that lead it, and its own similarity alone."""
    files = {
        name: str(path) for name, path in named_inputs(list(map(Path, options["files"]))).items()
    }
    needed = [name for name in files if name in leading or name == contender.view.name]
    by_input = {key: one_for_each(options.get(key), files, key) for key in BY_INPUT}
    by_input |= {"files": files, "test": tests_for(options.get("test"), files)}
    own = {key: value for key, value in options.items() if key not in (*by_input, "combine")}
    for key, values in by_input.items():
        if chosen := {name: values[name] for name in needed if values[name] is not None}:
            own[key] = chosen if key in BY_INPUT else {name: str(p) for name, p in chosen.items()}

    family = contender.family
    own["similarity"] = [{"name": request.choice} | request.options for request in family.requests]
    if not family.requests and contender.view.kind not in MATRIX_KINDS:
        own["similarity"] = [{"name": family.name}]
    return own
