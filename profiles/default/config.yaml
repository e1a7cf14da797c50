# Used by every run from this folder. It overrides --profile, so it sets no resources.
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy  # the jobs are small and alike, and solving an ILP to order them takes longer
quiet: [reason, host]  # one line for each job; --quiet host brings back its files and its reason
