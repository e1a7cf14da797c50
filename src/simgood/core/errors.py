"""What simgood raises and warns."""

WARNING = "Warning: "  # a note that starts so is repeated in the verdict


class InputError(ValueError):
    """Something that the user supplied is wrong. The message names the cause and the remedy."""


class ToleranceWarning(UserWarning):
    """The warning that an optimum could not be certified to the required tolerance.

    `svm_path`, `kernel_goodness`, `similarity_goodness` and `best_margin` issue it when the gap
    between `lower` and `upper` is wider than `tol`. The result is still returned, and its bounds
    still enclose the optimum. The message gives the widest gap, the tolerance and the bounds.
    `LandmarkClassifier.fit` issues it when the duality gap of a separator remains large.

    It is a subclass of `UserWarning`, so the `warnings` module can silence it or make it an error.

    Examples
    --------
    Violations are minimised exactly only up to 14 rows, so this result on 20 is not certified.

    >>> import warnings
    >>> import numpy as np
    >>> import simgood
    >>> x = np.linspace(-1, 1, 20)
    >>> S, y = np.outer(x, x), [0, 1] * 10
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", simgood.ToleranceWarning)
    ...     result = simgood.similarity_goodness(S, y, 0.01, loss="violation")
    >>> result.basis
    ('at_most',)
    """
