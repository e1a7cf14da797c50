$schema: https://json-schema.org/draft/2020-12/schema
description: A simgood study. Every key is optional.
type: object
additionalProperties: false
properties:
  seed:
    description: The master seed. Each job's own seed derives from it and the job's name.
    type: integer
    minimum: 0
  solver:
    description: auto, or cvxpy for the plain formulations.
    enum: [auto, cvxpy]
  tol:
    description: The widest bracket that counts as certified.
    type: number
    minimum: 1.0e-9
    maximum: 1.0e-6
  studies:
    description: The parts of the paper to test.
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [bounds, tightness, discussion, learning]}
  problems:
    description: The data sets of the bounds study, each with its similarities.
    type: array
    items: {$ref: "#/$defs/problem"}
  grids:
    type: object
    additionalProperties: false
    properties:
      margins:
        description: Similarity margins. The SVM path is solved at C = 1/margin.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 1.0e-8, maximum: 2}
      kernel_margins:
        description: Kernel margins, from which the theorems start.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.001, maximum: 1}
      epsilon1:
        description: The extra loss that the theorems are allowed.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.001, exclusiveMaximum: 1}
      example_gammas:
        description: Kernel margins of the worked examples.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.001, maximum: 0.7}
      example_epsilons:
        description: Masses of their light points.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.001, maximum: 0.499}
      noise:
        description: Probabilities of a flipped label.
        $ref: "#/$defs/grid"
        items: {$ref: "#/$defs/noise"}
      positive_mass:
        description: Masses of the positive class.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.01, maximum: 0.5}
      refinements:
        description: Numbers of cells for the continuous distribution.
        $ref: "#/$defs/grid"
        minItems: 3
        contains: {type: integer, minimum: 32}
        items: {type: integer, minimum: 8, maximum: 4096, multipleOf: 4}
  figures:
    type: object
    additionalProperties: false
    properties:
      formats:
        description: The file types to write. PNG is written in any case, for the report.
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: [pdf, png, svg]}
      width: {description: In inches., type: number, minimum: 3, maximum: 20}
      titles: {description: Whether each figure has its message as a title., type: boolean}
      style:
        description: A Matplotlib style file, or the name of one of Matplotlib's own.
        type: [string, "null"]
        minLength: 1
  benchmark:
    description: For the benchmark targets of a clone; see docs/performance.md.
    type: object
    additionalProperties: false
    properties:
      data: {type: string}
      files: {type: array, items: {type: string}}
      works: {type: array, items: {enum: [similarity curve, SVM path, kernel curve, landmark curve]}}
      sizes: {type: array, minItems: 1, items: {type: integer, minimum: 20}}
  pathvars:
    description: Snakemake's path variables; results is the output folder.
    type: object
    additionalProperties: false
    properties:
      results: {type: string, minLength: 1}

$defs:
  grid: {type: array, minItems: 1, maxItems: 50, uniqueItems: true}
  rows: {type: integer, minimum: 4, maximum: 1000000}
  positive: {type: number, exclusiveMinimum: 0}
  fraction: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  noise: {type: number, minimum: 0, maximum: 0.499}
  gamma: {type: number, exclusiveMinimum: 0, maximum: 0.7}
  epsilon: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.5}
  flag: {type: boolean}
  problem:
    type: object
    additionalProperties: false
    required: [name, data]
    properties:
      name:
        description: up to 60 letters, digits, underscores and hyphens
        type: string
        pattern: '^\w[\w-]{0,59}(?!\n)$'
      data: {type: object}
      landmarks: {type: integer, minimum: 2, maximum: 10000}
      replicates: {type: integer, minimum: 1, maximum: 1000}
      similarities:
        type: array
        minItems: 1
        items: {type: object, required: [name], properties: {name: {type: string}}}
      definitions:
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: [balanced, unweighted, signed]}

# The options of each source of data. Its rows are features, unless a `kind` is given.
x-data:
  any:
    noise: {$ref: "#/$defs/noise"}
    positive_mass: {$ref: "#/$defs/fraction"}
  example:
    section5:
      options: &gamma_and_epsilon
        gamma: {$ref: "#/$defs/gamma"}
        epsilon: {$ref: "#/$defs/epsilon"}
    section6_two_points:
      options: {gamma: {$ref: "#/$defs/gamma"}}
    section6_four_points:
      options: *gamma_and_epsilon
    sharp:
      options: {gamma: {$ref: "#/$defs/gamma"}, mass: {$ref: "#/$defs/fraction"}}
    sharp_unequal:
      options:
        gamma: {$ref: "#/$defs/gamma"}
        mass: {$ref: "#/$defs/epsilon"}
        pi: {type: number, minimum: 0.5, exclusiveMaximum: 1}
    opposites:
      options: {}
    coin:
      options: {share: {$ref: "#/$defs/fraction"}}
  generator:
    separable:
      options:
        rows: {$ref: "#/$defs/rows"}
        dimensions: {type: integer, minimum: 2, maximum: 1000}
        margin: {$ref: "#/$defs/fraction"}
        skew: {type: number, minimum: 0, maximum: 5}
    mixture:
      options:
        rows: {$ref: "#/$defs/rows"}
        dimensions: {type: integer, minimum: 1, maximum: 1000}
        clusters: {type: integer, minimum: 1, maximum: 1000}
        spread: {$ref: "#/$defs/positive"}
    moons:
      options: {rows: {$ref: "#/$defs/rows"}, spread: {type: number, minimum: 0}}
    markov:
      kind: sequences
      options:
        rows: {$ref: "#/$defs/rows"}
        length: {type: integer, minimum: 2, maximum: 10000}
        contrast: {type: number, minimum: 0, maximum: 10}
    circle:
      options: {rows: {$ref: "#/$defs/rows"}}
  builtin:
    breast_cancer:
      options: {rows: {$ref: "#/$defs/rows"}}
    digits:
      options: {rows: {$ref: "#/$defs/rows"}}
  file:
    file: {type: string, minLength: 1}
    kind: {enum: [features, similarity, distance, sequences, series]}
    labels: {type: string, minLength: 1}
    label_column: {type: [string, integer]}
    positive: {type: [string, number]}
    row_weights: {type: [string, integer]}
    missing_pairs: {type: [string, number]}
    kernel: {$ref: "#/$defs/flag"}

# The similarities for each kind of rows. A `kernel` gets an SVM dual, and is checked to be one.
# A problem that lists no similarities gets the first for its kind.
x-similarities:
  features:
    linear:
      kernel: true
      options: &scaled
        standardize: {$ref: "#/$defs/flag"}
    polynomial:
      kernel: true
      options:
        <<: *scaled
        degree: {type: integer, minimum: 1, maximum: 100}
    gaussian:
      kernel: true
      options:
        <<: *scaled
        width: {type: number, minimum: 0.001}
        absolute: {$ref: "#/$defs/flag"}
    fisher:
      kernel: true
      options:
        <<: *scaled
        components: {type: integer, minimum: 1, maximum: 50}
    square_root: {kernel: false, options: *scaled}
    distance: {kernel: false, options: *scaled}
  sequences:
    spectrum:
      kernel: true
      options: {k: {type: integer, minimum: 1, maximum: 100}}
    fisher: {kernel: true, options: {}}
    edit:
      kernel: false
      options: &converted
        conversion: {enum: [negative, laplacian, gaussian, inverse]}
        width: {$ref: "#/$defs/positive"}
    alignment: {kernel: false, options: {}}
  series:
    euclidean: {kernel: false, options: *converted}
    dtw:
      kernel: false
      options:
        <<: *converted
        band: {type: number, minimum: 0, maximum: 1}
  similarity:
    given: {kernel: false, options: {}}
  distance:
    laplacian: &conversion {kernel: false, options: {width: {$ref: "#/$defs/positive"}}}
    gaussian: *conversion
    inverse: *conversion
    negative: *conversion
