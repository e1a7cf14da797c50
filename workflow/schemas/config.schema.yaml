# The options of a data source, a similarity or an assessment are not listed here. Their schema is
# made from their declarations in the source, and config/README.md describes them.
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
    description: The parts of the paper to test. With none, only the problems are solved.
    type: array
    uniqueItems: true
    items: {enum: [bounds, tightness, discussion, learning]}
  problems:
    description: Data sets, each with its similarities.
    type: array
    items: {$ref: "#/$defs/problem"}
  assessments:
    description: Jobs of simgood assess, each with its options.
    type: array
    items: {$ref: "#/$defs/assessment"}
  conjectures:
    description: Claimed margins, against which a counter-example is searched for.
    type: array
    items: {$ref: "#/$defs/conjecture"}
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
        items: {type: number, minimum: 0, maximum: 0.499}
      positive_mass:
        description: Masses of the positive class.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.01, maximum: 0.5}
      tau:
        description: Masses of the reasonable points, for the figure on the revised definition.
        $ref: "#/$defs/grid"
        items: {type: number, minimum: 0.0001, maximum: 1}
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
      works:
        type: array
        items:
          enum: [similarity curve, reasonable curve, SVM path, kernel curve, landmark curve, classifier]
      instances:
        type: array
        items: {type: string, pattern: "^(mixture|separable|digits|moons|noisy)-[1-9][0-9]+$"}
      sizes: {type: array, minItems: 1, items: {type: integer, minimum: 20}}
      study: {type: string}
  pathvars:
    description: Snakemake's path variables; results is the output folder.
    type: object
    additionalProperties: false
    properties:
      results: {type: string, minLength: 1}

$defs:
  grid: {type: array, minItems: 1, maxItems: 50, uniqueItems: true}
  loss: {type: number, minimum: 0, exclusiveMaximum: 1}
  name:
    description: up to 60 letters, digits, underscores and hyphens
    type: string
    pattern: '^\w[\w-]{0,59}(?!\n)$'
  assessment:
    type: object
    required: [name]
    properties:
      name: {$ref: "#/$defs/name"}
      files:
        description: one file, a list of them, or a mapping from the names of the inputs to them
        type: [string, array, object]
        minItems: 1
        uniqueItems: true
        items: {type: string}
        minProperties: 1
        propertyNames: {type: string, minLength: 1}
        additionalProperties: {type: string}
      builtin:
        description: a table that scikit-learn ships, in place of files
        enum: [breast_cancer, diabetes, digits, iris, linnerud, wine]
  conjecture:
    type: object
    additionalProperties: false
    required: [name, margin]
    properties:
      name: {$ref: "#/$defs/name"}
      margin:
        description: a function of gamma, epsilon1 and pi, named as FILE.py:NAME
        type: string
        pattern: ":"
      gamma:
        if: {type: array}
        then: {$ref: "#/$defs/grid", items: {$ref: "#/$defs/gamma"}}
        else: {$ref: "#/$defs/gamma"}
      epsilon1:
        if: {type: array}
        then: {$ref: "#/$defs/grid", items: {$ref: "#/$defs/epsilon1"}}
        else: {$ref: "#/$defs/epsilon1"}
      transform: {type: [string, "null"]}
      transform_width: {type: number, minimum: 0.001, maximum: 1000}
      definition: {enum: [balanced, unweighted, signed]}
      starts: {type: integer, minimum: 1, maximum: 16000}
      points: {type: integer, minimum: 3, maximum: 12}
  gamma: {type: number, minimum: 0.001, maximum: 1}
  epsilon1: {type: number, minimum: 0.001, maximum: 0.999}
  problem:
    type: object
    additionalProperties: false
    required: [name, data]
    properties:
      name: {$ref: "#/$defs/name"}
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
        items: {enum: [balanced, unweighted, signed, reasonable]}
      tau: {description: The mass of the reasonable points., type: number}
      targets:
        description: Losses at which to find the best margin. A plain number is a hinge loss.
        $ref: "#/$defs/grid"
        items:
          if: {type: object}
          then:
            minProperties: 1
            additionalProperties: false
            properties: {violation: {$ref: "#/$defs/loss"}}
          else: {$ref: "#/$defs/loss"}
