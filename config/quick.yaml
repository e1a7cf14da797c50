# Every rule at a small size:  snakemake -c4 --configfile config/quick.yaml
pathvars:
  results: results/quick
seed: 0
studies: [bounds, tightness, discussion, learning]
problems:
  - name: moons
    data: {generator: moons, rows: 40}
    similarities: [{name: gaussian}]
  - name: strings
    data: {generator: markov, rows: 30}
    similarities: [{name: fisher}]
  - name: breast_cancer
    data: {builtin: breast_cancer, rows: 40}
    similarities: [{name: linear}]
  - name: sampled
    data: {generator: mixture, rows: 200}
    similarities: [{name: gaussian}]
    landmarks: 20
grids:
  margins: [0.1, 0.01, 0.001]
  kernel_margins: [0.3, 0.1, 0.03]
  epsilon1: [0.05]
  example_gammas: [0.5, 0.1, 0.01]
  example_epsilons: [0.35, 0.05, 0.01]
  noise: [0, 0.2, 0.49]
  positive_mass: [0.5, 0.1, 0.01]
  tau: [1, 0.1, 0.01]
  refinements: [8, 32, 64]
