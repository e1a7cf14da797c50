"""How precise the entries of a matrix are."""

import numpy as np

from simgood.core.types import EPS, Matrix


def entry_error(S: Matrix) -> float:
    """How far rounding may have moved an entry, judged by the digits that the entries have.

    Fewer than three digits are taken to be exact, as ratings and counts are.
    """
    entries = S.flat[:: max(S.size // 20_001, 1) | 1]
    entries, scale = entries[entries != 0], max(S.max(), -S.min())
    if not len(entries):
        return 0.0
    leading = 10.0 ** np.ceil(np.log10(np.abs(entries)).clip(-300))
    top = 10.0 ** np.ceil(np.log10(scale))
    single = float(np.finfo(np.float32).eps) if np.all(entries == entries.astype(np.float32)) else 0
    for digits in range(1, 13):
        for unit in (top, leading):  # so many decimals, or so many significant digits
            scaled = entries / unit * 10.0**digits
            if np.all(np.abs(scaled - np.rint(scaled)) <= max(10.0**digits * 8 * EPS, 1e-9)):
                return float(top * 10.0**-digits / 2 if digits > 2 else scale * EPS)
    return float(scale * max(4 * single, 1000 * EPS))
