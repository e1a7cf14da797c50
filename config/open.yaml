# A longer search on an open question:  snakemake -c4 --configfile config/open.yaml
pathvars:
  results: results/open
conjectures:
  - name: half_distance
    margin: "simgood.study.conjectures.built_in:half_distance_hope"
    transform: "simgood.similarities.monotone:minus_half_distance"
    gamma: [0.3, 0.1, 0.03, 0.01]
    epsilon1: [0.2, 0.05, 0.01]
    starts: 128
    points: 8
