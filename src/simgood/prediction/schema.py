"""Format 2 of a saved model. docs/model-file.md says what each key means.

The types and keys are the format, and never change. The classes and attributes beside them may.
"""

from typing import Any, get_args

import numpy as np

from simgood.core.types import MATRIX_KINDS, Kind
from simgood.learning import model
from simgood.prediction.fields import (
    ANY,
    Array,
    Either,
    Field,
    Length,
    Many,
    Named,
    Place,
    Plain,
    Record,
    Sparse,
    Texts,
    or_null,
)
from simgood.prediction.own_code import SavedSimilarity, SavedTransform
from simgood.prediction.predictor import Predictor
from simgood.readers.options import Dialect
from simgood.readers.source import Encoding, Layout, Outline, Profile
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import SIMILARITIES
from simgood.similarities.conversions import CONVERSIONS, Conversion, Rescaling
from simgood.similarities.definiteness import Adjustment
from simgood.similarities.fisher import Mixture
from simgood.similarities.scaling import Scaling, SparseScaling
from simgood.similarities.transformed import Transformed
from simgood.similarities.transforms import BUILT_IN, Transform

STRING = {"type": "string"}
TEXT, FLAG, NUMBER = Plain(type="string"), Plain(type="boolean"), Plain(type="number")
TEXTS = Plain(type="array", items=STRING)
POSITIVE = Plain(type="number", exclusiveMinimum=0)
COUNT = Plain(type="integer", minimum=1)
RANGE = Plain(type=["array", "null"], items={"type": "number"}, minItems=2, maxItems=2)
CODES = Plain(type="array", items={"type": "integer"})
AT_LEAST_0 = "finite and at least 0"


def _rows(axis: str) -> list[Field]:
    return [
        Array(axis, "features", within="finite or missing"),
        Sparse(axis, "features"),
        Array(axis, of="text", within="anything"),
        Texts(axis),
    ]


def _places(axis: str) -> Field:
    return Array(axis, of="whole numbers", within=AT_LEAST_0)


# What no single field shows


def _check_similarity(similarity: Any, place: Place) -> None:
    if hasattr(similarity, "sparse"):
        place.require(similarity.sparse or similarity.scaling, "has no scaling")
    if hasattr(similarity, "centre"):
        place.require(similarity.sparse or similarity.centre is not None, "has no centre")
    if hasattr(similarity, "whitening"):
        parameters = place.axes["components"] * (2 * place.axes["features"] + 1)
        place.require(place.axes["parameters"] == parameters, "has a whitening of the wrong shape")
    if hasattr(similarity, "terms"):
        place.require(len(set(similarity.terms)) == len(similarity.terms), "has a term twice")
    if hasattr(similarity, "transitions"):
        codes = sorted(similarity.letters.values())
        place.require(codes == list(range(place.axes["letters"])), "has the wrong letters")
        place.require(place.axes["states"] == len(codes) + 1, "has the wrong number of states")


def _check_profile(profile: Profile, place: Place) -> None:
    place.require(len(profile.quantiles) == 4, "must have four quantiles")


def _check_input(encoding: Encoding, place: Place) -> None:
    Dialect.of(encoding.delimiter, encoding.charset)
    if encoding.profile and encoding.layout.kind != "sequences":
        width = encoding.width if encoding.kept is None else len(encoding.kept)
        fits = place.axes.get("scores", place.axes["measures"]) == width
        place.require(fits, "has the profile of other rows")
    if encoding.kept is not None:
        are_distinct = len(np.unique(encoding.kept)) == len(encoding.kept)
        place.require(are_distinct and all(encoding.kept < encoding.width), "keeps wrong columns")
    if (indices := encoding.layout.indices) is not None:
        rise = len(indices) == encoding.width and all(indices[1:] > indices[:-1])
        place.require(rise, "has wrong svmlight indices")
    is_matrix = encoding.layout.kind in MATRIX_KINDS
    place.require(bool(encoding.matrix) == is_matrix, "is of two kinds")
    if matrix := encoding.matrix:
        sizes = {matrix.size, len(matrix.ids or range(matrix.size)), encoding.width}
        place.require(len(sizes) == 1 and len(matrix.corner) <= matrix.size, "has two sizes")


def _check_model(predictor: Predictor, place: Place) -> None:
    parts, rule, classes = predictor._parts, predictor._rule, len(predictor.classes)
    if predictor.classes.dtype.kind != "U":  # NumPy's text drops a final NUL, and so may repeat
        are_distinct = len(np.unique(predictor.classes)) == classes
        place.require(are_distinct and not np.isnan(predictor.classes).any(), "has wrong classes")
    place.require({part.input for part in parts} == set(predictor.inputs), "lacks an input")
    for number, part in enumerate(parts):
        fit = _are_rows_of(part.references, predictor._encodings[part.input])
        place.at(f".parts[{number}].references").require(fit, "are not rows of their input")

    sizes = [part.references.shape[0] for part in parts]
    _check_rule(rule, classes, sizes, place)


def _check_rule(rule: Any, classes: int, sizes: list[int], place: Place) -> None:
    """`sizes` are the parts' numbers of references."""
    if isinstance(rule, model.Nearest):
        are_classes = rule.count == classes > rule.codes.max() > rule.codes.min()
        place.require(are_classes, "has rules for other classes")
        place.require(set(sizes) == {len(rule.codes)}, "must have a class for each reference")
        return
    if isinstance(rule, model.OneAgainstRest | model.OneAgainstOne):
        learnt = len(rule.codes)
        if isinstance(rule, model.OneAgainstRest):
            fit = len(rule.rules) == learnt
        else:
            fit = len(rule.intercepts) == learnt * (learnt - 1) // 2 > 0
        are_classes = len(set(rule.codes) & set(range(classes))) == learnt and rule.count == classes
        place.require(fit and are_classes, "has rules for other classes")
    elif isinstance(rule, model.ByClass):
        place.require(np.size(rule.intercept) == classes, "has rules for other classes")
    elif isinstance(rule, model.Regression):
        place.require(classes == 0, f"has {classes} classes, and a rule for numbers")
    else:
        place.require(classes == 2, f"has {classes} classes, and a rule for two")
    fit = all(each.coefficients.shape[0] == sum(sizes) for each in getattr(rule, "rules", [rule]))
    place.require(fit, f"must have a coefficient for each of its {sum(sizes)} references")


def _are_rows_of(references: Any, encoding: Encoding) -> bool:
    width = encoding.width if encoding.kept is None else len(encoding.kept)
    if encoding.matrix:
        return references.dtype.kind in "iu" and bool(all(references < width))
    if encoding.layout.kind == "sequences":
        return bool(references.dtype.kind == "U")
    if encoding.layout.kind == "text":
        return bool(references.dtype == object)
    return bool(references.shape[1:] == (width,))


# The similarities

SCALING = Record(
    "scaling",
    Scaling,
    mean=Array("features"),
    centre=Either(Array("features"), NUMBER),
    spread=Either(Array("features", within="above 0"), POSITIVE),
)
SPARSE_SCALING = Record(
    "sparse_scaling",
    SparseScaling,
    factors=Array("features", within=AT_LEAST_0),
    centre=Array("features"),
)
MIXTURE = Record(
    "mixture",
    Mixture,
    logits=Array("components"),
    means=Array("components", "features"),
    log_spreads=Array("components", "features"),
)
CONVERSION = Record("conversion", Conversion, name=Plain(enum=list(CONVERSIONS)), unit=Length())

Keys = dict[str, Any]
SCALED: Keys = {"scaling": or_null(SCALING), "sparse_scaling": ("sparse", or_null(SPARSE_SCALING))}
IN_BALL = SCALED | {"radius": POSITIVE}
FILLED: Keys = {"filling": ("filled", or_null(SCALING))}
CONVERTED: Keys = {"conversion": ("convert", CONVERSION)}
UNKNOWN: Keys = {"unknown_letter": ("unknown", TEXT)}
TERMS: Keys = {"longest": COUNT, "terms": Texts("terms"), "idf": Array("terms")}
FITTED: dict[str, Keys] = {
    "linear_on_features": IN_BALL,
    "polynomial_on_features": IN_BALL | {"degree": COUNT},
    "square_root_on_features": IN_BALL,
    "distance_on_features": IN_BALL,
    "gaussian_on_features": SCALED
    | {"centre": or_null(Array("features")), "length": Length(), "is_narrow": FLAG},
    "fisher_on_features": {
        "scaling": SCALING,
        "mixture": ("model", MIXTURE),
        "whitening": Array("parameters", "directions"),
    },
    "cosine_on_features": FILLED,
    "tanimoto_on_features": FILLED,
    "jaccard_on_features": FILLED | {"presence": ("usually_present", or_null(SCALING))},
    "braycurtis_on_features": FILLED,
    "manhattan_on_features": FILLED | CONVERTED,
    "spectrum_on_sequences": UNKNOWN | {"k": COUNT},
    "edit_on_sequences": UNKNOWN | CONVERTED,
    "alignment_on_sequences": {
        "is_protein": ("protein", FLAG),
        "letters": ("codes", Plain(type="object", additionalProperties=STRING)),
    },
    "fisher_on_sequences": {
        "letters": Plain(type="object", additionalProperties={"type": "integer"}),
        "transitions": Array("states", "letters", within=AT_LEAST_0),
        "visits": Array("states", within=AT_LEAST_0),
    },
    "tfidf_words_on_text": TERMS,
    "tfidf_characters_on_text": TERMS,
    "euclidean_on_series": CONVERTED,
    "dtw_on_series": CONVERTED | {"band": Plain(type="number", minimum=0)},
}


def _built_in(similarity: Similarity) -> Record:
    """One that is not listed learns nothing from its training rows, and needs only its options."""
    name = f"{similarity.name}_on_{similarity.takes}"
    options = {key: Plain(**rules) for key, rules in similarity.schema["properties"].items()}
    return Record(name, type(similarity), check=_check_similarity, **FITTED.get(name, options))


OWN_SIMILARITY = Record(
    "own_similarity",
    SavedSimilarity,
    name=TEXT,
    takes=Plain(enum=list(get_args(Kind))),
    options=ANY,
    rows=Either(*_rows("fitted rows")),
    random_state=("rng", Plain(type="object")),
    values=Array("tested rows", "tested rows"),
)
PLAIN_SIMILARITIES = [
    *(_built_in(each) for each in SIMILARITIES if each.takes not in MATRIX_KINDS),
    OWN_SIMILARITY,
]
TRANSFORMED = Record(
    "transformed",
    Transformed,
    kernel=("inner", Either(*PLAIN_SIMILARITIES)),
    scale=POSITIVE,
    transform=Either(
        Record("transform", Transform, name=("choice", Plain(enum=list(BUILT_IN))), width=POSITIVE),
        Record("own_transform", SavedTransform, name=TEXT, values=Array("lines", "tested values")),
    ),
)

# The model

PART = Record(
    "part",
    model.Part,
    input=TEXT,
    factor=POSITIVE,
    references=Either(*_rows("references"), _places("references")),
    compare=Either(
        *PLAIN_SIMILARITIES,
        TRANSFORMED,
        Record("raw_scores", model.RawScores, similarity=Either(*PLAIN_SIMILARITIES)),
        Record("columns", model.Columns),
    ),
    steps=Many(
        Either(
            CONVERSION,
            Record("rescaling", Rescaling, scale=POSITIVE),
            Record(
                "adjustment",
                Adjustment,
                means=or_null(Array("references")),
                projection=or_null(Array("references", "references")),
                scale=POSITIVE,
            ),
        )
    ),
)
LINEAR = Record(
    "linear",
    model.Separator,
    model.WeightedVote,
    coefficients=Array("coefficients"),
    intercept=NUMBER,
    margin=POSITIVE,
)
ONE_AGAINST_REST = Record(
    "one_against_rest",
    model.OneAgainstRest,
    count=COUNT,
    classes=("codes", CODES),
    rules=Many(LINEAR),
)
ONE_AGAINST_ONE = Record(
    "one_against_one",
    model.OneAgainstOne,
    count=COUNT,
    classes=("codes", CODES),
    coefficients=Either(Array("coefficients", "pairs"), Sparse("coefficients", "pairs")),
    intercepts=Array("pairs"),
)
BY_CLASS = Record(
    "by_class",
    model.ByClass,
    coefficients=Array("coefficients", "classes"),
    intercepts=("intercept", Array("classes")),
)
REGRESSION = Record(
    "regression", model.Regression, coefficients=Array("coefficients"), intercept=NUMBER
)
NEAREST = Record(
    "nearest",
    model.Nearest,
    k=COUNT,
    count=COUNT,
    classes=("codes", _places("voters")),
    weights=Array("voters", within="finite and above 0"),
)
RULE = Either(LINEAR, ONE_AGAINST_REST, ONE_AGAINST_ONE, BY_CLASS, NEAREST, REGRESSION)
LAYOUT = Record(
    "layout",
    Layout,
    kind=Plain(enum=list(get_args(Kind))),
    value_columns=("values", TEXTS),
    id_column=("ids", Plain(type=["string", "null"])),
    role_columns=("roles", Named(TEXT)),
    pair_columns=("pair", TEXTS),
    categories=Named(TEXTS),
    svmlight_indices=("indices", or_null(_places("indices"))),
    is_biological=FLAG,
)
MATRIX = Record(
    "matrix",
    Outline,
    name=TEXT,
    size=COUNT,
    ids=Plain(type=["array", "null"], items=STRING),
    lowest=NUMBER,
    highest=NUMBER,
    corner=Array("corner rows", "corner rows"),
)
PROFILE = Record(
    "profile",
    Profile,
    check=_check_profile,
    quantiles=Array("quantiles", "measures", within="finite or missing"),
    means=Array("measures"),
    counts=Array("measures", within=AT_LEAST_0),
    letters=Plain(type=["object", "null"], additionalProperties={"type": "number"}),
    usual_row=("usual", or_null(Array("scores"))),
    diagonal=("own", or_null(Array("scores"))),
)
INPUT = Record(
    "input",
    Encoding,
    check=_check_input,
    layout=LAYOUT,
    columns=("titles", TEXTS),
    has_names=FLAG,
    transpose=FLAG,
    width=COUNT,
    is_sparse=FLAG,
    kept=or_null(_places("kept columns")),
    matrix=or_null(MATRIX),
    missing_pairs=Plain(type=["string", "null"]),
    score_column=Plain(type=["string", "integer", "null"]),
    row_sizes=("sizes", RANGE),
    profile=or_null(PROFILE),
    delimiter=Plain(type=["string", "null"], minLength=1, maxLength=1),
    encoding=("charset", Plain(type=["string", "null"])),
)
MODEL = Record(
    "model",
    Predictor,
    check=_check_model,
    name=("similarity", TEXT),
    classes=Array("classes", of="values", within="anything"),
    assessed_inputs=("_assessed", TEXTS),
    inputs=("_encodings", Named(INPUT)),
    parts=("_parts", Many(PART)),
    rule=("_rule", RULE),
    temperature=("_temperature", Plain(type=["number", "null"], exclusiveMinimum=0)),
)
