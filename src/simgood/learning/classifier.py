"""Balcan and Blum's learner, as a scikit-learn estimator."""

import warnings
from inspect import isclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from simgood.core.arguments import check_choice, finite_array, fraction
from simgood.core.errors import InputError, ToleranceWarning
from simgood.core.options import Options, Schema
from simgood.core.rows import row_ranks
from simgood.core.types import Indices, Rows, Vector
from simgood.core.validation import checked_options
from simgood.learning.landmark_space import TOL, LandmarkSpace, Penalty
from simgood.learning.model import Columns, Model, ReferenceMap, Separator
from simgood.similarities.base import Compare
from simgood.similarities.catalogue import Choice, find_similarity, is_own, similarities_for
from simgood.similarities.own import PassedFunction
from simgood.similarities.transformed import with_transform
from simgood.theory.landmarks import draw_by_class, landmarks_per_class


class LandmarkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Draw landmarks from each class, and fit a linear separator on the similarities to them.

    The similarity need not be a kernel, symmetric, or in any range. Only n × `n_landmarks`
    similarities are computed. More than two classes are learnt one against the rest.

    Parameters
    ----------
    similarity : str, function or class, default "gaussian"
        The name of a similarity for features, series or strings, as in the workflow's config, or
        your own as "FILE.py:NAME" or "module:NAME". A function takes two collections of objects
        and gives their matrix, or takes two single objects and gives a number. A kernel of
        `sklearn.gaussian_process.kernels` is such a function. A class is made with
        `similarity_params`, fitted with `fit(rows)` and then called like a function. With
        "precomputed", X has one column for each training row.
    n_landmarks : int, default 200
        The total number of landmarks. It is shared equally between the classes, and is at most
        the number of distinct training rows.
    random_state : int, RandomState or None, default None
        The seed for drawing the landmarks, and for fitting the similarity.
    similarity_params : dict or None, default None
        The options of the similarity, such as {"width": 0.5, "standardize": True}. Features are
        not standardised unless these say so.
    C : float, default 10.0
        The price of hinge loss on a row of weight 1. A larger value fits the training rows more
        closely.
    penalty : "l2" or "l1", default "l2"
        "l1" keeps few of the landmarks, and predicts from those alone.
    margin : float or None, default None
        If it is given, it replaces `n_landmarks`. There are then enough landmarks that an
        (ε, margin)-good similarity has, with probability 1 − delta, a separator of error
        ε + delta at margin/4.
    delta : float, default 0.05
        The probability and the extra error that `margin` allows.
    class_weight : dict, "balanced" or None, default None
        A factor on the weights of each class's rows. "balanced" gives the classes equal mass.

    Attributes
    ----------
    classes_ : array
        The labels, in sort order.
    landmark_indices_ : array of int
        The training rows that are landmarks.
    coef_, intercept_ : array
        The separators on the similarities to the landmarks. There is one row for two classes, and
        otherwise one row per class.
    duality_gap_ : float
        The certified relative gap of the least exact separator.

    Examples
    --------
    >>> import simgood
    >>> words = ["abab", "abba", "baab", "cdcd", "cddc", "dccd"]
    >>> model = simgood.LandmarkClassifier("edit").fit(words, [0, 0, 0, 1, 1, 1])
    >>> model.predict(["aabb", "ccdd"]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        similarity: Choice = "gaussian",
        n_landmarks: int = 200,
        random_state: Any = None,
        *,
        similarity_params: dict[str, Any] | None = None,
        C: float = 10.0,
        penalty: Penalty = "l2",
        margin: float | None = None,
        delta: float = 0.05,
        class_weight: dict[Any, float] | str | None = None,
    ) -> None:
        self.similarity = similarity
        self.n_landmarks = n_landmarks
        self.random_state = random_state
        self.similarity_params = similarity_params
        self.C = C
        self.penalty = penalty
        self.margin = margin
        self.delta = delta
        self.class_weight = class_weight

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Draw the landmarks, and fit the separators.

        Parameters
        ----------
        X : array, sparse matrix or list of str
            One object per row. Every similarity for features takes a sparse matrix. In a dense one,
            NaN gets the training mean in the built-in similarities, and reaches your own.
        y : array
            One label per row, from two or more classes.
        sample_weight : array or None, default None
            The weight of each row. A weight of 2 counts as two copies of the row.

        Returns
        -------
        LandmarkClassifier
            The estimator itself, fitted.
        """
        if y is None:
            raise InputError("LandmarkClassifier requires y to be passed, but the target y is None")
        objects, labels = self._objects(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(objects, labels)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        weights = _checked_weights(sample_weight, len(codes))
        rows, weights = self._distinct(objects, codes, self._with_class_weight(weights, codes))
        if len(set(codes[rows])) < 2:
            raise InputError("y has only one class with weight, and needs at least two classes")

        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        landmarks = rows[draw_by_class(codes[rows], weights, self._count(), rng)]
        if self._precomputed:
            to_landmarks = ReferenceMap(Columns(), landmarks)
            space = LandmarkSpace(to_landmarks(objects)[rows], weights)
        else:
            self.similarity_ = self._fitted_similarity(objects[rows], rng)
            to_landmarks = ReferenceMap(self.similarity_, objects[landmarks])
            space = LandmarkSpace(to_landmarks(objects[rows]), weights)
        rule = space.one_against_rest(codes[rows], len(self.classes_), float(self.C), self.penalty)
        if rule.gap > 100 * TOL:
            message = f"the separator's duality gap is {rule.gap:.3g}; try a smaller C"
            warnings.warn(message, ToleranceWarning, stacklevel=2)

        coefficients = rule.coefficients.T
        used = np.arange(len(landmarks))
        if self.penalty == "l1":
            used = np.flatnonzero(coefficients.any(axis=0))
        self.landmark_indices_, self.landmarks_ = landmarks[used], to_landmarks.references[used]
        self.coef_, self.intercept_ = coefficients[:, used], np.asarray(rule.intercept)
        self.duality_gap_ = rule.gap
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The scores of new rows.

        Parameters
        ----------
        X : array, sparse matrix or list of str
            Objects of the kind that it was fitted on.

        Returns
        -------
        array
            With two classes, one score per row, which is positive for `classes_[1]`. With more,
            one column for each class.
        """
        return self._model().scores(self._objects(X, reset=False))

    def predict(self, X: Any) -> NDArray[Any]:
        """The classes of new rows.

        Parameters
        ----------
        X : array, sparse matrix or list of str
            Objects of the kind that it was fitted on.

        Returns
        -------
        array
            One of `classes_` for each row.
        """
        return self._model().predict(self._objects(X, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._precomputed  # so that cross-validation slices columns too
        tags.input_tags.sparse = tags.input_tags.allow_nan = self._takes_features
        return tags

    def _model(self) -> Model:
        check_is_fitted(self)
        compare = Columns() if self._precomputed else self.similarity_
        if len(self.classes_) == 2:
            rule = Separator(self.coef_[0], self.intercept_[0])
        else:
            rule = Separator(self.coef_.T, self.intercept_)
        return Model(ReferenceMap(compare, self.landmarks_), rule, self.classes_)

    @property
    def _takes_features(self) -> bool:
        return is_own(self.similarity) or self._is_built_in_for("features")

    def _is_built_in_for(self, kind: str) -> bool:
        """A kernel of scikit-learn's cannot be looked up, as it has no hash."""
        return isinstance(self.similarity, str) and self.similarity in similarities_for(kind)

    @property
    def _precomputed(self) -> bool:
        return isinstance(self.similarity, str) and self.similarity == "precomputed"

    def _count(self) -> int:
        """The number of landmarks, after checking the settings."""
        check_choice(self.penalty, Penalty, "penalty")
        if self._precomputed and "transform" in (self.similarity_params or {}):
            raise InputError(
                "a transform needs each new row's similarity to itself, which a precomputed matrix "
                "lacks; transform the matrix yourself"
            )
        for name, value in [("C", self.C), ("margin", 1 if self.margin is None else self.margin)]:
            if not (isinstance(value, Real) and 0 < float(value) < np.inf):
                raise InputError(f"{name} must be a positive number, not {value!r}")
        if self.margin is not None:
            delta = fraction(self.delta, "delta", zero_allowed=False)
            return len(self.classes_) * landmarks_per_class(self.margin, delta)
        if not isinstance(self.n_landmarks, Integral) or self.n_landmarks < 1:
            raise InputError(
                f"n_landmarks must be a whole number above 0, not {self.n_landmarks!r}"
            )
        return self.n_landmarks

    def _objects(self, X: Any, reset: bool) -> Rows:
        """A vector of strings, or a matrix of numbers."""
        shape = X.shape if hasattr(X, "shape") else np.asarray(X, dtype=object).shape
        is_vector = len(shape) == 1 and not issparse(X)
        strings = is_vector and all(isinstance(x, str) for x in np.asarray(X, dtype=object))
        if reset:
            self._on_strings: bool = strings
        elif strings != self._on_strings:
            fitted_on = "strings" if self._on_strings else "numbers"
            raise InputError(f"the model was fitted on {fitted_on}")
        if self._precomputed:
            self._check_precomputed(check_array(X).shape, reset)
        elif strings:
            return np.array(list(X))
        objects: Rows = validate_data(
            self,
            X,
            reset=reset,
            dtype=np.float64,
            accept_sparse="csr" if self._takes_features else False,
            ensure_all_finite="allow-nan" if self._takes_features and not issparse(X) else True,
        )
        return objects

    def _check_precomputed(self, shape: tuple[int, int], reset: bool) -> None:
        wanted = (shape[0], shape[0] if reset else self.n_features_in_)
        if shape != wanted:
            raise InputError(
                f"X has {shape[1]} features, but LandmarkClassifier is expecting {wanted[1]} "
                "features as input. A precomputed matrix has a column for each training row: "
                f"its shape is {shape}, and must be {wanted}"
            )

    def _with_class_weight(self, weights: Vector, codes: Indices) -> Vector:
        if self.class_weight is None:
            return weights
        masses = np.bincount(codes, weights)
        if self.class_weight == "balanced":
            factors = masses.sum() / np.count_nonzero(masses) / np.where(masses > 0, masses, 1)
        else:
            factors = compute_class_weight(
                self.class_weight, classes=self.classes_, y=self.classes_
            )
        if finite_array(factors, "class_weight").min() < 0:
            raise InputError("class_weight must have no negative weight")
        return np.asarray(weights * factors[codes])

    def _distinct(self, objects: Rows, codes: Indices, weights: Vector) -> tuple[Indices, Vector]:
        """Rows with weight, sorted, with copies merged: a weight of 2 is then exactly two rows."""
        rows = np.flatnonzero(weights)
        if self._precomputed:
            return rows, weights[rows]
        keys = row_ranks(_comparable(objects[rows])) * len(self.classes_) + codes[rows]
        _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
        return rows[first], np.asarray(np.bincount(merged, weights[rows]), dtype=np.float64)

    def _fitted_similarity(self, rows: Rows, rng: np.random.Generator) -> Compare:
        options = self.similarity_params or {}
        if self._on_strings and self._is_built_in_for("text"):
            kind = "text"
        elif self._on_strings:
            kind = "sequences"
        elif self._is_built_in_for("series"):
            kind = "series"
        else:
            kind = "features"
        if callable(self.similarity) and not isclass(self.similarity):
            similarity = with_transform(PassedFunction(self.similarity, kind), options)
            options = _taken_by(similarity.schema, options)
        else:
            similarity = with_transform(find_similarity(kind, self.similarity), options)
        options = checked_options(options, similarity.schema, "similarity_params")
        fitted = similarity.having(options).fitted(rows, rng)
        if fitted.depends_on_block:
            warnings.warn(" ".join(fitted.remarks), stacklevel=3)
        return fitted


def _comparable(rows: Rows) -> Rows:
    """NaN equals nothing, so rows with the same gaps would not pass for copies."""
    return rows if issparse(rows) else np.nan_to_num(rows, nan=np.inf)


def _taken_by(schema: Schema, options: Options) -> Options:
    """A search may share its parameters between a function and a built-in similarity."""
    if schema.get("additionalProperties", True):
        return options
    if others := sorted(options.keys() - schema["properties"].keys()):
        message = f"the similarity has no parameter {', '.join(others)}, so that is ignored"
        warnings.warn(message, stacklevel=4)
    return {name: value for name, value in options.items() if name not in others}


def _checked_weights(sample_weight: ArrayLike | None, n: int) -> Vector:
    weights = np.ones(n) if sample_weight is None else finite_array(sample_weight, "sample_weight")
    if weights.shape not in ((), (n,)):
        raise InputError(f"sample_weight has the shape {weights.shape}, and must have ({n},)")
    if weights.min() < 0 or not weights.any():
        raise InputError("sample_weight must have no negative weight, and not all may be zero")
    return np.broadcast_to(weights, n)
