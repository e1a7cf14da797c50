# The full study. Every key is optional, and README.md beside this file describes each one.
seed: 0
solver: auto
tol: 1.0e-6
studies: [bounds, tightness, discussion, learning]
problems:
  - name: separable
    data: {generator: separable, rows: 400, margin: 0.2}
    similarities: [{name: linear}, {name: gaussian}]
  - name: mixture
    data: {generator: mixture, rows: 2000}
    similarities: [{name: gaussian}, {name: fisher}]
  - name: moons
    data: {generator: moons, rows: 400}
    similarities: [{name: polynomial}, {name: gaussian, width: 0.5}]
  - name: strings
    data: {generator: markov, rows: 400}
    similarities: [{name: spectrum}, {name: fisher}]
  - name: breast_cancer
    data: {builtin: breast_cancer}
    similarities: [{name: linear}, {name: gaussian}]
  - name: digits
    data: {builtin: digits}
    similarities: [{name: polynomial}, {name: fisher}]
assessments: []
conjectures: []
grids:
  margins: [0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0003, 0.0001]
  kernel_margins: [0.5, 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01]
  epsilon1: [0.2, 0.05]
  example_gammas: [0.5, 0.3, 0.1, 0.03, 0.01, 0.001]
  example_epsilons: [0.45, 0.35, 0.25, 0.15, 0.1, 0.05, 0.01, 0.001]
  noise: [0, 0.1, 0.2, 0.3, 0.4, 0.45, 0.49]
  positive_mass: [0.5, 0.3, 0.1, 0.03, 0.01]
  tau: [1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001]
  refinements: [8, 16, 32, 64, 128, 256]
figures:
  formats: [pdf, png]
  width: 7.2
  titles: true
  style: null
