# All that the workflow takes from Snakemake beyond its documented interface.
# tests/test_internals.py checks each function, and pyproject.toml bounds Snakemake's version.

from snakemake.settings.enums import Quietness


def config_files():
    """Also those named on the command line, of which `config` has only the merged values."""
    return list(workflow.configfiles)


def results_folder():
    """Snakemake fills in <results> only inside a rule, and a module can set it outside `config`.

    Call it while the Snakefile is read. Later, a module would get its parent's folder.
    """
    return workflow.pathvars.apply("<results>")


def limit_resource(name, amount):
    """As `--resources` does. A profile's limit would not reach a cluster's nodes."""
    workflow.register_resource(name, amount)


def is_submitted_job():
    """Whether this Snakemake was started on a cluster's node, by the one that plans the run."""
    return workflow.remote_exec


def submits_jobs():
    """Whether jobs go to a cluster. It is false in a dry run, and while the Snakefile is read."""
    return not workflow.local_exec


def drop_default_job_rate():
    """Lift Snakemake's limit of 100 jobs a second, and keep any other. Call it in `onstart`.

    Under a limit, the scheduler wakes once more in every second for each job that it has started.
    """
    limit = workflow.scheduler.job_rate_limiter
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def shows_reasons():
    """Whether the user is to see why each job runs. A rule's `message` would hide that."""
    output = workflow.output_settings
    return output.dryrun or Quietness.REASON not in (output.quiet or ())


def declared_by(rule_name):
    """A rule's named params, named inputs and outputs, with its functions not yet called.

    A rule's own functions are given no params, so a recipe cannot be made from their arguments.
    """
    declared = getattr(rules, rule_name)
    return dict(declared.params.items()), dict(declared.input.items()), list(declared.output)
