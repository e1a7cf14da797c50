# snakemake --profile profiles/slurm
# Site settings are yours to pass:  --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
jobs: 100
retries: 2  # each retry is a new submission, with twice the memory and time
latency-wait: 60
slurm-status-command: squeue  # works without accounting; with it, sacct remembers jobs for longer
slurm-init-seconds-before-status-checks: 10
cores: 4  # the most that one job may ask for
group-components: [small=10]  # small similarities in one submission
local-cores: 2  # tables and figures are made where Snakemake runs
