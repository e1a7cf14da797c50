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
if not workflow.remote_exec:
    for file in plan.users_files:
        sha256_when_planned(file)  # now, while they are the files that the plan was made from


def recipe(rule_name, users_files=lambda wildcards: []):
    """A param that tells the job its recipe, and which of the user's files must not change.

    It takes `input` only so that Snakemake leaves it out of its own record of the params.
    """

    def as_json(wildcards, input):
        checksums = {file: sha256_when_planned(file) for file in users_files(wildcards)}
        # A big matrix is removed once it is used, so its recipe has to stand for it.
        upstream = [recipe_path("matrix", wildcards)] if "matrix" in input.keys() else []
        planned = asdict(planned_recipe(rule_name, wildcards))
        return json.dumps({"recipe": planned, "users_files": checksums, "upstream": upstream})

    return as_json


def outdated(rule_name):
    """An input that is newer than the job's outputs just when its recipe is not current."""

    def marker(wildcards):
        if workflow.remote_exec:  # the run that submitted this job has decided
            return ancient(str(MARKER))
        PLANNED.add(planned := planned_recipe(rule_name, wildcards))
        if planned.is_current():
            return ancient(str(MARKER))
        renew_marker()
        return str(MARKER)

    return marker


def planned_recipe(rule_name, wildcards):
    declared = getattr(rules, rule_name)
    params = {
        name: evaluated(value, wildcards)
        for name, value in declared.params.items()
        if name != "recipe"
    }
    inputs = {
        name: file_names(value, wildcards)
        for name, value in declared.input.items()
        if name != "outdated"
    }
    outputs = file_names(declared.output, wildcards)
    return Recipe(recipe_path(rule_name, wildcards), settings_hash([params, inputs, outputs]))


def recipe_path(rule_name, wildcards):
    names = [value for _, value in sorted(wildcards.items())]
    return f"{RESULTS.joinpath('recipes', rule_name, *names)}.json"


def evaluated(value, wildcards):
    return value(wildcards) if callable(value) else value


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
        file = Path(workflow.pathvars.apply(name))
        if file.exists() and file.stat().st_mtime > just_before:
            os.utime(file, (just_before, just_before))


def stop_if_changed():
    """A cluster's job reads the config and the code for itself, and may find them edited."""
    for planned in PLANNED:
        path = Path(planned.path)
        was_run = path.exists() and path.stat().st_mtime > STARTED
        if was_run and not planned.has_these_settings():
            VERIFIED.unlink(missing_ok=True)
            raise WorkflowError(
                "The config, the data or the code changed while the workflow was running. "
                "Run it again."
            )
