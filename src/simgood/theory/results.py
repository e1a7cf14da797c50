"""What the public functions return."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from simgood.core.types import AnyDefinition, Loss, Matrix, Vector

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class _Result:
    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(array := getattr(self, field.name), np.ndarray):
                array.flags.writeable = False

    def _frame(self, **leading: Any) -> "pd.DataFrame":
        import pandas as pd

        shared = ("value", "lower", "upper", "basis", "solver")
        return pd.DataFrame(leading | {name: np.atleast_1d(getattr(self, name)) for name in shared})


@dataclass(frozen=True, eq=False)
class _Curve(_Result):
    value: Vector
    lower: Vector
    upper: Vector
    basis: tuple[str, ...]
    solver: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class SvmPath(_Curve):
    """The result of `svm_path`: the optimum of the SVM dual at each value of C.

    It is frozen, and its arrays are read-only. Below, m is the number of values of C, and n is the
    number of rows of K.

    Attributes
    ----------
    Cs : ndarray of shape (m,)
        The values of C, in the order in which they were given.
    alpha : ndarray of shape (m, n)
        The dual variables α, with one row per value of C and one column per row of K.
    value : ndarray of shape (m,)
        The dual objective at each row of `alpha`.
    lower, upper : ndarray of shape (m,)
        Bounds that enclose the optimum at each C, up to round-off. `lower` equals `value`, and
        `upper` is the primal objective at β = Σ α_i y_i φ_i.
    basis : tuple of str
        For each C, "certified" if the bounds agree within `tol`. Otherwise it is "at_least",
        because the optimum is only known to be at least `value`.
    solver : tuple of str
        For each C, the method that found α: "newton" or "cvxpy".
    perturbation : float
        This is 0 if K is a kernel as it stands. If rounding has left K slightly indefinite, it is a
        distance in the spectral norm, and the bounds hold for every kernel within that distance of
        K. Each α then achieves at least `value` on all of them.
    """

    Cs: Vector
    alpha: Matrix
    perturbation: float = 0.0

    def to_frame(self) -> "pd.DataFrame":
        """Return the result as a table with one row per value of C.

        Returns
        -------
        pandas.DataFrame
            Its columns are `C`, `value`, `lower`, `upper`, `basis` and `solver`.
        """
        return self._frame(C=self.Cs)


@dataclass(frozen=True, eq=False)
class KernelGoodness(_Curve):
    """The result of `kernel_goodness`: the least loss of a kernel at each margin.

    It is frozen, and its arrays are read-only. Below, m is the number of margins, and n is the
    number of rows of K.

    Attributes
    ----------
    margins : ndarray of shape (m,)
        The margins γ, in the order in which they were given.
    loss : {"hinge", "violation"}
        The loss that was minimised.
    coefficients : ndarray of shape (m, n)
        The best classifier found, with one row per margin. A row c stands for β = Σ c_i φ_i, so `K
        @ c` gives the score of every row of K.
    value : ndarray of shape (m,)
        The loss of each classifier at its margin.
    lower, upper : ndarray of shape (m,)
        Bounds that enclose the least loss at each margin, up to round-off. `upper` equals `value`.
    basis : tuple of str
        For each margin, "certified" if the bounds agree within `tol`. Otherwise it is "at_most",
        because the optimum is only known to be at most `value`.
    solver : tuple of str
        For each margin, the method that found the classifier: "newton" or "cvxpy".
    perturbation : float
        This is 0 if K is a kernel as it stands. If rounding has left K slightly indefinite, it is a
        distance in the spectral norm, and the bounds hold for every kernel within that distance of
        K. Each classifier then has a loss of at most `value` on all of them.
    """

    margins: Vector
    loss: Loss
    coefficients: Matrix
    perturbation: float = 0.0

    def to_frame(self) -> "pd.DataFrame":
        """Return the result as a table with one row per margin.

        Returns
        -------
        pandas.DataFrame
            Its columns are `loss`, `margin`, `value`, `lower`, `upper`, `basis` and `solver`.
        """
        return self._frame(loss=self.loss, margin=self.margins)


@dataclass(frozen=True, eq=False)
class SimilarityGoodness(_Curve):
    """The result of `similarity_goodness`: the least loss of a similarity at each margin.

    It is frozen, and its arrays are read-only. Below, m is the number of margins, and n is the
    number of rows of S.

    Attributes
    ----------
    margins : ndarray of shape (m,)
        The margins γ, in the order in which they were given.
    definition : {"balanced", "unweighted", "signed", "reasonable"}
        The definition of the margin that was used.
    tau : float or None
        The mass of the reasonable points. It is None under the other definitions.
    loss : {"hinge", "violation"}
        The loss that was minimised.
    weights : ndarray of shape (m, n)
        The best weights found, with one row per margin and one column per row of S. The rows of one
        object share a weight, except that a row of zero mass always gets 0.
    value : ndarray of shape (m,)
        The loss of each row of `weights` at its margin.
    lower, upper : ndarray of shape (m,)
        Bounds that enclose the least loss at each margin, up to round-off. `upper` equals `value`.
    basis : tuple of str
        For each margin, "certified" if the bounds agree within `tol`. Otherwise it is "at_most",
        because the optimum is only known to be at most `value`.
    solver : tuple of str
        For each margin, the method that found the weights: "simplex" or "cvxpy".
    """

    margins: Vector
    definition: AnyDefinition
    loss: Loss
    weights: Matrix
    tau: float | None = None

    def to_frame(self) -> "pd.DataFrame":
        """Return the result as a table with one row per margin.

        Returns
        -------
        pandas.DataFrame
            Its columns are `definition`, `loss`, `margin`, `value`, `lower`, `upper`, `basis` and
            `solver`. For reasonable points, `tau` follows `definition`.
        """
        return self._frame(**_named(self.definition, self.tau), loss=self.loss, margin=self.margins)


@dataclass(frozen=True, eq=False)
class BestMargin(_Result):
    """The result of `best_margin`: the largest margin of a similarity at a given loss.

    It is frozen, and its arrays are read-only. Below, n is the number of rows of S.

    Attributes
    ----------
    epsilon : float
        The loss ε that was allowed.
    definition : {"balanced", "unweighted", "signed", "reasonable"}
        The definition of the margin that was used.
    tau : float or None
        The mass of the reasonable points. It is None under the other definitions.
    loss : {"hinge", "violation"}
        The loss that `epsilon` limits.
    weights : ndarray of shape (n,)
        The best weights found, one per row of S. The rows of one object share a weight, except that
        a row of zero mass always gets 0.
    value : float
        The largest margin at which `weights` have a loss of at most `epsilon`, or 0 if there is
        none.
    lower, upper : float
        Bounds that enclose the largest possible margin, up to round-off. `lower` equals `value`.
    basis : str
        "certified" if the bounds agree within `tol`. Otherwise it is "at_least", because the
        optimum is only known to be at least `value`.
    solver : str
        The method that found the weights: "simplex" or "cvxpy".
    dual : ndarray of shape (n,) or None
        The multipliers 0 ≤ u ≤ p that prove `upper`, which is h(Aᵀu)/(Σu − ε). Here p has been
        normalised, A is the matrix of the definition, and h(c) is the largest cᵀw over its weights.
        It is None for violations.
    """

    value: float
    lower: float
    upper: float
    basis: str
    solver: str
    epsilon: float
    definition: AnyDefinition
    loss: Loss
    weights: Vector
    tau: float | None = None
    dual: Vector | None = None

    def to_frame(self) -> "pd.DataFrame":
        """Return the result as a table with a single row.

        Returns
        -------
        pandas.DataFrame
            Its columns are `definition`, `loss`, `epsilon`, `value`, `lower`, `upper`, `basis` and
            `solver`. For reasonable points, `tau` follows `definition`.
        """
        return self._frame(
            **_named(self.definition, self.tau), loss=self.loss, epsilon=self.epsilon
        )


def _named(definition: AnyDefinition, tau: float | None) -> dict[str, Any]:
    if tau is None:
        return {"definition": definition}
    return {"definition": definition, "tau": tau}
