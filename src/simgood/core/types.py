"""Names for the arrays that the library passes around."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rows = NDArray[Any]  # one object a row: a matrix of features, or a vector of strings
Record = dict[str, Any]  # one row of a table; a cell may hold an array

Kind = Literal["features", "similarity", "distance", "sequences", "series", "text"]  # of an input
MATRIX_KINDS = ("similarity", "distance")
STRING_KINDS = ("sequences", "text")

Definition = Literal["balanced", "unweighted", "signed"]  # the paper's three
AnyDefinition = Literal[Definition, "reasonable"]
Loss = Literal["hinge", "violation"]
Solver = Literal["auto", "cvxpy"]

EPS = float(np.finfo(np.float64).eps)
