"""Internal: what the workflow runs. The Snakefile asks `config` and `plan` what there is to do,
and each job runs one module of `stages`."""
