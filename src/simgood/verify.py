"""Checks a certificate in exact arithmetic. It needs Python alone:  python verify.py FILE...

A certificate gives a distribution on which a kernel is (0, γ)-good, and proves that as a
similarity it is not (ε₁, claimed)-good. Every number in it is a fraction, written as text.

The distribution. The listed point x_i has the label y_i and the mass p_i, which it shares among
N_i `copies`. With no `transform`, the similarity is the kernel ⟨x, x′⟩. With a transform f, each
copy gets a direction of its own that brings its length to 1. The similarity of two different
copies is then f(⟨x_i, x_j⟩), and that of a copy to itself is f(1).

The kernel. If y_i⟨β, x_i⟩ ≥ 1 for every i, then β/‖β‖ has no loss at the margin 1/‖β‖.

The similarity. The margins are Aw for weights w in a box, and h(c) is the largest cᵀw over the box.
For any `dual` 0 ≤ u ≤ p, spread evenly over the copies, Σ u_i (Aw)_i ≤ h(Aᵀu). So at a margin g,

- the hinge loss is Σ p_i [1 − (Aw)_i/g]₊ ≥ Σu − h(Aᵀu)/g, which is over ε₁ if g > h(Aᵀu)/(Σu − ε₁);
- if g > h(Aᵀu)/Σu, then some copy with u_i > 0 violates the margin.
"""

import argparse
import hashlib
import json
import re
import sys
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from math import isqrt
from pathlib import Path
from typing import Any

Numbers = list[Fraction]
Interval = tuple[Fraction, Fraction]

GIVEN = "definition loss transform gamma epsilon1 claimed points copies labels masses".split()  # noqa: SIM905
WITNESSES = ["classifier", "dual"]
FRACTION = "-?[0-9]{1,400}(/[1-9][0-9]{0,399})?"
FORMAT = "simgood certificate 1"
MOST_POINTS, MOST_BYTES = 32, 1_000_000
ZERO, ONE = Fraction(0), Fraction(1)
GRID = 10**18  # the ends of an enclosure are multiples of 1/GRID


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"it is not true that {what}")


def number(text: str) -> Fraction:
    is_fraction = isinstance(text, str) and re.fullmatch(FRACTION, text)
    require(is_fraction, f"{text!a} is a fraction in quotes, such as '3/7'")
    return Fraction(text)


def numbers(texts: list[str], count: int) -> Numbers:
    require(isinstance(texts, list) and len(texts) == count, f"{texts!a} has {count} numbers")
    return [number(text) for text in texts]


def dot(a: Numbers, b: Numbers) -> Fraction:
    return sum((s * t for s, t in zip(a, b, strict=True)), ZERO)


# Enclosures of the built-in transforms


def root(x: Fraction, grid: int = GRID) -> Interval:
    low = Fraction(isqrt(int(x * grid**2)), grid)
    if low * low == x:
        return low, low
    return low, low + Fraction(1, grid)


def around(x: Fraction | Decimal) -> Interval:
    """For an x that is within 1e-20 of the true value."""
    nearest = round(Fraction(x) * GRID)
    return Fraction(nearest - 1, GRID), Fraction(nearest + 1, GRID)


@cache
def arc(cosine: Fraction) -> Fraction:
    """The angle, within 1e-23: it is halved 40 times, and measured by its chords."""
    for _ in range(40):
        cosine = root((1 + cosine) / 2, 10**100)[0]
    return 2**40 * root(2 - 2 * cosine, 10**100)[0]


def enclosure(transform: str, K: Fraction, width: Fraction) -> Interval:
    """Two fractions with f(K) between them."""
    if transform == "distance":  # 1 − √(1 − K)
        low, high = root(1 - K)
        return 1 - high, 1 - low
    if transform == "square_root":  # √|K|, with the sign of K
        low, high = root(abs(K))
        return (low, high) if K >= 0 else (-high, -low)
    if transform == "angle":  # 1 − θ/90°
        return around(1 - arc(K) / arc(ZERO))
    if transform == "gaussian":  # exp(2(K − 1)/width²); Decimal rounds correctly, to 60 digits
        power, digits = max(2 * (K - 1) / width**2, Fraction(-100)), Context(60)
        return around(digits.exp(digits.divide(power.numerator, power.denominator)))
    require(transform == "identity", f"{transform!a} is a built-in transform")
    return K, K


def returned(given: dict[str, Any], K: list[Numbers]) -> dict[Fraction, Fraction]:
    """What a user's function gave for each inner product, and for 1."""
    values = {ONE: number(given["at_one"])}
    require(len(given["matrix"]) == len(K), "the matrix has a row for each point")
    for products, row in zip(K, given["matrix"], strict=True):
        for k, value in zip(products, numbers(row, len(K)), strict=True):
            require(values.setdefault(k, value) == value, "the matrix is a function of the kernel")
    require(max(map(abs, values.values())) <= 1 + Fraction(1, 10**9), "the matrix lies in [−1, 1]")
    return values


def similarity(given: dict[str, Any], K: list[Numbers], N: Numbers) -> list[list[Interval]]:
    """S_ij is the mean similarity of a copy of x_i to the copies of x_j."""
    if given["transform"] is None:
        return [[(k, k) for k in row] for row in K]
    if is_users(given["transform"]):
        values = returned(given, K)
        S, at_one = [[(values[k], values[k]) for k in row] for row in K], values[ONE]
    else:
        width = number(given["width"]) if given["transform"] == "gaussian" else ONE
        require(width > 0, "the width is positive")
        S, at_one = [[enclosure(given["transform"], k, width) for k in row] for row in K], ONE
    for i, count in enumerate(N):
        low, high = S[i][i]
        S[i][i] = (low + (at_one - low) / count, high + (at_one - high) / count)
    return S


def is_users(transform: str | None) -> bool:
    return bool(re.fullmatch(r".+:[\w.]+", transform or ""))


# The proof


def support(
    definition: str, S: list[list[Interval]], y: Numbers, p: Numbers, u: Numbers
) -> Fraction:
    """An upper bound on h(Aᵀu). With v_j = Σ_i u_i y_i S_ij, the weight w_j adds to Σ u_i (Aw)_i

    balanced    (1)    w_j v_j y_j p_j / p(y_j)     0 ≤ w_j ≤ 1
    unweighted  (19)   w_j v_j y_j p_j              0 ≤ w_j ≤ 1
    signed      (28)   w_j v_j p_j                 −1 ≤ w_j ≤ 1
    """
    h, rows = ZERO, range(len(y))
    for j in rows:
        low = high = ZERO  # v_j is between these
        for i in rows:
            ends = [u[i] * y[i] * end for end in S[i][j]]
            low, high = low + min(ends), high + max(ends)
        if definition == "signed":
            h += p[j] * max(-low, high)
        elif definition == "unweighted":
            h += p[j] * max(y[j] * low, y[j] * high, ZERO)
        else:
            require(definition == "balanced", f"{definition!a} is a definition")
            class_mass = sum(p[i] for i in rows if y[i] == y[j])
            h += p[j] / class_mass * max(y[j] * low, y[j] * high, ZERO)
    return h


def conclusions(given: dict[str, Any]) -> dict[str, Any]:
    """What follows from the distribution and its two witnesses."""
    n, dimension = len(given["points"]), len(given["classifier"])
    require(max(n, dimension) <= MOST_POINTS, f"it has at most {MOST_POINTS} points and dimensions")
    X = [numbers(point, dimension) for point in given["points"]]
    y, p, N, u = (numbers(given[key], n) for key in ("labels", "masses", "copies", "dual"))
    gamma, epsilon, claimed = (number(given[key]) for key in ("gamma", "epsilon1", "claimed"))
    require(gamma > 0 and epsilon >= 0 and claimed > 0, "γ > 0, ε₁ ≥ 0 and claimed > 0")
    require(set(y) == {1, -1}, "the labels are 1 and -1")
    require(min(p) > 0 and sum(p) == 1, "the masses are positive, and sum to 1")
    require(all(count >= 1 and count.denominator == 1 for count in N), "the copies are counts")
    require(all(dot(x, x) <= 1 for x in X), "each point has a length of at most 1")

    beta = numbers(given["classifier"], dimension)
    least_score = min(y[i] * dot(beta, X[i]) for i in range(n))
    require(least_score == 1, "the classifier's least score is 1")
    require(1 / dot(beta, beta) >= gamma**2, "the classifier has the margin γ")

    require(all(0 <= u[i] <= p[i] for i in range(n)), "the dual lies between 0 and the masses")
    require(sum(u) > 0, "the dual is not zero")
    K = [[dot(a, b) for b in X] for a in X]
    h = support(given["definition"], similarity(given, K, N), y, p, u)
    if given["loss"] == "hinge":
        require(sum(u) > epsilon, "the dual sums to more than ε₁")
        ceiling = h / (sum(u) - epsilon)
    else:
        require(given["loss"] == "violation", f"{given['loss']!a} is a loss")
        lightest = min(p[i] / N[i] for i in range(n) if u[i] > 0)
        require(lightest > epsilon, "each point of the dual weighs more than ε₁")
        ceiling = h / sum(u)
    return {
        "inner_products": [list(map(str, row)) for row in K],
        "kernel_margin_squared": str(1 / dot(beta, beta)),
        "dual_sum": str(sum(u)),
        "ceiling": str(ceiling),
        "statement": statement(given, sum(N, ZERO), (1 + dot(p, y)) / 2, ceiling),
    }


def statement(given: dict[str, Any], size: Fraction, positive: Fraction, ceiling: Fraction) -> str:
    transform, caveat = given["transform"], ""
    what = f"its transform {transform!a}"
    if transform is None:
        what = "the kernel itself"
    elif transform == "gaussian":
        what += f" of width {given['width']}"
    elif is_users(transform):
        values = json.dumps([given["matrix"], given["at_one"]])
        digest = hashlib.sha256(values.encode()).hexdigest()[:12]
        caveat = f" This is about the matrix that the function returned (SHA-256 {digest}), which"
        caveat += " is taken as given."
    upwards = Context(6, rounding="ROUND_UP").divide(ceiling.numerator, ceiling.denominator)
    return (
        f"On {size} points, in classes of mass {positive} and {1 - positive}, a kernel has no loss "
        f"at the margin {given['gamma']}. At a {given['loss']} loss of {given['epsilon1']}, under "
        f"the {given['definition']} definition, {what} has no margin above {upwards}, and so not "
        f"the margin {given['claimed']} ({float(number(given['claimed'])):.6g}).{caveat}"
    )


def check(certificate: dict[str, Any]) -> str:
    """What the certificate proves. It raises an error if anything in it is wrong."""
    found = conclusions(certificate)
    require(Fraction(found["ceiling"]) < number(certificate["claimed"]), "ceiling < claimed")
    for key, value in found.items():
        require(certificate[key] == value, f"the field {key} follows from the others")
    fields = {"format", *GIVEN, *WITNESSES, *found}
    if certificate["transform"] == "gaussian":
        fields.add("width")
    if is_users(certificate["transform"]):
        fields |= {"matrix", "at_one"}
    require(certificate.keys() == fields, f"its fields are {', '.join(sorted(fields))}")
    require(certificate["format"] == FORMAT, f"its format is {FORMAT}")
    return str(found["statement"])


def each_once(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(fields)) == len(fields), "each field is given once")
    return dict(fields)


def main(files: Sequence[str | Path]) -> int:
    """The exit status: 0 if every certificate is right, and 1 if not."""
    status = 0
    for file in files:
        try:
            require(Path(file).stat().st_size <= MOST_BYTES, "the file is under 1 MB")
            certificate = json.loads(Path(file).read_bytes(), object_pairs_hook=each_once)
            print(f"{file} is right. {check(certificate)}")
        except KeyError as error:
            print(f"{file} is WRONG: it has no field {error}.")
            status = 1
        except OSError as error:
            print(f"{file} could not be read: {error.strerror}.")
            status = 1
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            print(f"{file} is WRONG, or is no certificate: {error}.")
            status = 1
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Check certificates in exact arithmetic.")
    parser.add_argument("files", nargs="+", metavar="FILE")
    sys.exit(main(parser.parse_args().files))
