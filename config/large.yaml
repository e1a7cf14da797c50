# A study for a cluster:  snakemake --profile profiles/slurm --configfile config/large.yaml
# docs/performance.md gives its core-hours, memory and disk.
pathvars:
  results: results/large
studies: [bounds, tightness]
problems:
  - name: mixture_2k
    data: {generator: mixture, rows: 2000}
    similarities: [{name: linear}, {name: gaussian}, {name: fisher}]
    replicates: 20
  - name: strings_5k
    data: {generator: markov, rows: 5000}
    similarities: [{name: spectrum}, {name: fisher}]
    replicates: 10
  - name: moons_10k
    data: {generator: moons, rows: 10000, spread: 0.3}
    similarities: [{name: gaussian}]
    replicates: 10
  - name: mixture_20k
    data: {generator: mixture, rows: 20000}
    similarities: [{name: gaussian}]
    replicates: 40
  - name: mixture_200k
    data: {generator: mixture, rows: 200000}
    similarities: [{name: gaussian}, {name: distance}]
    landmarks: 500
    replicates: 10
grids:
  margins: [0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001]
  kernel_margins: [0.3, 0.1, 0.03, 0.01]
  epsilon1: [0.1]
