pathvars: {results: study}
seed: 5
studies: []
problems:
  - name: distances
    data:
      file: inputs/distances.csv
      kind: distance
      labels: inputs/labels.csv
      label_column: colour
      positive: red
    similarities: [{name: gaussian, width: [0.5, 1]}]
    definitions: [balanced, reasonable]
    tau: 0.3
    targets: [0.4]
assessments:
  - name: both
    files: [inputs/distances.csv, inputs/train.csv]
    kind: [distance, features]
    labels: inputs/labels.csv
    label_column: colour
    groups: site
    similarity: [laplacian, {name: gaussian, width: [0.5, 1]}]
    combine: true
    repeats: 1
    margins: [0.1]
grids: {margins: [0.3, 0.1], kernel_margins: [0.3], epsilon1: [0.05]}
figures: {formats: [png], titles: false}
