"""The bounds as formulas. Solved numbers are compared with these, and never taken from them.

Each takes a kernel margin γ, the kernel's loss ε₀ at that margin and the extra loss ε₁ that is
allowed, and gives a similarity margin. ρ, which the code calls `pi`, is the mass of the larger
class under the balanced definition, and 1 under the other two.
"""

from math import asinh, log, sqrt


def balcan_blum(gamma: float, epsilon1: float) -> float:
    """Their Theorem 4, in margin violations. The error is `balcan_blum_error`."""
    return gamma * epsilon1 / (96 / gamma**2 - 32 * log(epsilon1))


def balcan_blum_error(gamma: float, epsilon0: float, epsilon1: float) -> float:
    return 8 * epsilon0 / gamma + epsilon1


def theorem1(gamma: float, epsilon0: float, epsilon1: float) -> float:
    """Guaranteed at a violation rate of ε₀ + ε₁."""
    return (1 - epsilon0) * epsilon1 * gamma**2 / 2


def theorem2(gamma: float, epsilon1: float) -> float:
    """Guaranteed at a hinge loss of ε₀ + ε₁."""
    return 2 * epsilon1 * gamma**2


def sharp_violation(gamma: float, epsilon1: float, pi: float) -> float:
    """Theorem 1 with the best constant."""
    return epsilon1 * gamma**2 / pi


def sharp_hinge(gamma: float, epsilon1: float, pi: float) -> float:
    """Theorem 2 with the best constant."""
    return 4 * epsilon1 * gamma**2 / pi


def ambiguous_removed(gamma: float, epsilon1: float, eta: float) -> float:
    """Guaranteed under (19) with noisy labels, at a violation rate of `removed_mass` + ε₁."""
    return epsilon1 * gamma**2 * (1 - 2 * eta) / (1 - eta)


def removed_mass(epsilon0: float, eta: float) -> float:
    """The most that is lost by keeping only labels of probability at least 1 − η."""
    return epsilon0 / eta


def theorem3(gamma: float, epsilon1: float) -> float:
    """Some (0, γ)-good kernel has no larger margin at a violation rate of ε₁."""
    return 8 * epsilon1 * gamma**2


def theorem4(gamma: float, epsilon1: float) -> float:
    """Some (0, γ)-good kernel has no larger margin at a hinge loss of ε₁."""
    return 32 * epsilon1 * gamma**2


def svm_hinge_loss(gamma: float, epsilon0: float, C: float) -> float:
    """(7): the most hinge loss that the SVM optimum at C can have."""
    return epsilon0 + 1 / (2 * C * gamma**2)


def violation_sample_size(margin: float, epsilon: float, accuracy: float) -> float:
    """Examples for an error of ε + accuracy (Section 2), up to constants and logarithms."""
    return (epsilon + accuracy) / (margin * accuracy) ** 2


def hinge_sample_size(margin: float, accuracy: float) -> float:
    """Examples for an error of the hinge loss + accuracy (Section 2), up to constants."""
    return 1 / (margin * accuracy) ** 2


def section5_margin(gamma: float, epsilon: float) -> float:
    """The best margin on all four points of Section 5. (24) is the case ε ≤ ¼."""
    return 8 * min(epsilon, 1 / 2 - epsilon) * gamma**2


def two_point_root_margin(gamma: float) -> float:
    """The margin of √K on the two points of Section 6, where the paper has γ."""
    return 2 * gamma**2 / (1 + sqrt(1 - 2 * gamma**2))  # 1 − √(1 − 2γ²), without cancellation


def four_point_distance_margin(gamma: float, epsilon: float) -> float:
    """The margin of −d/2 on the four points of Section 6, for ε ≤ ¼.

    2εγ + (1 − 2ε)(√(1 − γ²) − √(1 − 2γ²)), written without cancellation.
    """
    difference = gamma**2 / (sqrt(1 - gamma**2) + sqrt(1 - 2 * gamma**2))
    return 2 * epsilon * gamma + (1 - 2 * epsilon) * difference


def four_point_printed_margin(gamma: float, epsilon: float) -> float:
    """What the paper prints for `four_point_distance_margin`."""
    return 2 * (epsilon * gamma + 2 * gamma**2)


def transform_hinge(gamma: float, epsilon1: float, pi: float, slope: float) -> float:
    """Guaranteed for f(K) at a hinge loss of ε₀ + ε₁. `slope` is c₁, the linear term of f."""
    return 4 * slope * epsilon1 * gamma**2 / pi


def transform_violation(gamma: float, epsilon1: float, pi: float, slope: float) -> float:
    """Guaranteed for f(K) at a violation rate of ε₀ + ε₁."""
    return slope * epsilon1 * gamma**2 / pi


def any_transform_hinge(gamma: float, epsilon1: float, pi: float, copies: int) -> float:
    """For any non-decreasing f into [-1, 1], some cloud has no larger margin at a hinge loss of
    ε₁ < ½. Its classes are equal, so this is for ρ = ½ only."""
    return (8 * gamma**2 / (1 - 3 * gamma**2) + 4 / copies) * epsilon1 / pi


def any_transform_violation(gamma: float, epsilon1: float, pi: float, copies: int) -> float:
    """The same at any violation rate just under ε₁."""
    return (4 * gamma**2 / (1 - 3 * gamma**2) + 2 / copies) * epsilon1 / pi


def segments_margin(gamma: float) -> float:
    """On two dense segments, −d/2 has no larger margin than ∫₀¹ (√(u² + 4γ²) − u) du."""
    return 2 * gamma**2 * (1 / (1 + sqrt(1 + 4 * gamma**2)) + asinh(1 / (2 * gamma)))


def reasonable_margin(gamma: float, epsilon0: float, epsilon1: float) -> float:
    """With reasonable points, some margin of at least this has a hinge loss of ε₀ + ε₁."""
    return (2 * gamma / (1 + sqrt(1 + epsilon0 / epsilon1))) ** 2


def reasonable_product(gamma: float, epsilon1: float) -> float:
    """That margin times the mass τ of its reasonable points."""
    return 4 * epsilon1 * gamma**2
