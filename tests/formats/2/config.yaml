seed: 0
solver: auto
tol: 1.0e-6
studies: [bounds, learning]
problems:
  - name: moons
    data: {generator: moons, rows: 10}
    similarities: [{name: gaussian, width: 1.0}]
    definitions: [balanced]
grids: {margins: [0.1], kernel_margins: [0.3], epsilon1: [0.2]}
pathvars: {results: results/stored}
figures: {formats: [svg], width: 3.3, titles: false}
