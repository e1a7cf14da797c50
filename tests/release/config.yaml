pathvars: {results: study}
seed: 7
solver: auto
tol: 1.0e-6
studies: [bounds]
problems:
  - name: features  # standardised by default
    data: {file: inputs/train.csv, label_column: label, positive: "no"}
    similarities: [{name: square_root}]
    definitions: [balanced, signed]
  - name: generated  # not standardised by default
    data: {generator: mixture, rows: 30, dimensions: 3}
    similarities: [{name: square_root}]
    landmarks: 8
    replicates: 1
  - name: distances
    data:
      file: inputs/distances.csv
      kind: distance
      labels: inputs/labels.csv
      label_column: colour
      positive: red
      row_weights: mass
      noise: 0.1
  - name: strings
    data: {generator: markov, rows: 12, length: 20, positive_mass: 0.4}
    similarities: [{name: edit}]
grids: {margins: [0.8, 0.1], kernel_margins: [0.3], epsilon1: [0.05]}
