# Every job runs in the interpreter that runs Snakemake, because the Snakefile and the jobs share
# the simgood package. So all that a job's own environment has to provide is a shell, and
# `--sdm conda` pins no version of any library. uv.lock does that.
channels:
  - conda-forge
dependencies:
  - bash
