# The workflow is in workflow/. This file lets `snakemake` find it, and profiles/default, from here,
# and adds the targets that only a clone has.


include: "workflow/Snakefile"
include: "benchmarks/benchmarks.smk"
include: "tools/readme.smk"


rule study:
    default_target: True
    input:
        rules.all.input,
    message:
        briefly("Everything is made")
