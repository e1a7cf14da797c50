# No stale results. Each rule's job writes a recipe (see simgood/pipeline/recipes.py), and is run
# again if its recipe is not the one that this run would write.

import uuid
from dataclasses import asdict

from simgood.core.files import write_text
from simgood.pipeline.recipes import Recipe, settings_hash

MARKER = Path(".snakemake/simgood-outdated")
PLANNED = set()  # the recipes of this run's jobs

if not MARKER.exists():
    write_text(MARKER, "")
if not is_submitted_job():
    for file in plan.users_files:
        sha256_when_planned(file)  # now, while they are the files that the plan was made from


def recipe(rule_name, users_files=lambda wildcards: []):
    """A param that tells the job its recipe, and which of the user's files must not change.

    It takes `input` only so that Snakemake leaves it out of its own record of the params.
    """

    def as_json(wildcards, input):
        checksums = {file: sha256_when_planned(file) for file in users_files(wildcards)}
        upstream = []
        if "matrix" in input.keys():  # a big one is removed once used, so its recipe stands for it
            upstream.append(recipe_path("matrix", wildcards))
        planned = asdict(planned_recipe(rule_name, wildcards))
        return json.dumps({"recipe": planned, "users_files": checksums, "upstream": upstream})

    return as_json


def outdated(rule_name, lacks_a_file=lambda wildcards: False):
    """An input that is newer than the job's outputs just when its recipe is not current."""

    def marker(wildcards):
        if is_submitted_job():  # the run that submitted this job has decided
            return ancient(str(MARKER))
        planned = planned_recipe(rule_name, wildcards)
        PLANNED.add(planned)
        if planned.is_current() and not lacks_a_file(wildcards):
            return ancient(str(MARKER))
        renew_marker()
        return str(MARKER)

    return marker


def planned_recipe(rule_name, wildcards):
    params, inputs, outputs = declared_by(rule_name)
    params.pop("recipe", None)
    inputs.pop("outdated", None)
    params = {name: evaluated(value, wildcards) for name, value in params.items()}
    inputs = {name: file_names(files, wildcards) for name, files in inputs.items()}
    outputs = file_names(outputs, wildcards)
    return Recipe(recipe_path(rule_name, wildcards), settings_hash([params, inputs, outputs]))


def recipe_path(rule_name, wildcards):
    names = [value for _, value in sorted(wildcards.items())]
    return f"{RESULTS.joinpath('recipes', rule_name, *names)}.json"


def evaluated(value, wildcards):
    if callable(value):
        return value(wildcards)
    return value


def file_names(files, wildcards):
    """Without the name of the results folder, so that it can be renamed."""
    if isinstance(files, str):
        return files.removeprefix(f"{RESULTS}/")
    if callable(files):
        return file_names(files(wildcards), wildcards)
    return [file_names(file, wildcards) for file in files]


@cache
def renew_marker():
    """With new contents, because Snakemake overlooks a newer file whose checksum it knows."""
    MARKER.write_text(uuid.uuid4().hex)
    # A copy from another machine can be dated in the future, and so be newer than the marker.
    just_before = MARKER.stat().st_mtime - 1
    for name in [*plan.published, *plan.kept, *plan.every("matrices"), *plan.checksums]:
        file = in_results(name)
        if file.exists() and file.stat().st_mtime > just_before:
            os.utime(file, (just_before, just_before))


def stop_if_changed():
    """A cluster's job reads the config and the code for itself, and may find them edited."""
    for planned in PLANNED:
        if written_by_this_run(Path(planned.path)) and not planned.has_these_settings():
            VERIFIED.unlink(missing_ok=True)
            raise WorkflowError(
                "The config, the data or the code changed while the workflow was running. "
                "Run it again."
            )
