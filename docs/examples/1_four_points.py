r"""
The paper's four points
=======================

A kernel with the margin :math:`\gamma` can have a margin of only :math:`8\varepsilon\gamma^2` as a
plain similarity. Section 5 of the paper shows it with four points, two of which have the small mass
:math:`\varepsilon`.
"""

import matplotlib.pyplot as plt
import numpy as np

import simgood

EPSILON = 0.05
labels = [1, 1, -1, -1]
masses = [0.5 - EPSILON, EPSILON, EPSILON, 0.5 - EPSILON]


def kernel(gamma):
    """The first coordinate separates the classes, with the margin gamma."""
    g, h = gamma, np.sqrt(1 - 2 * gamma**2)
    X = np.array([(g, g, h), (g, -g, h), (-g, g, h), (-g, -g, h)])
    return X @ X.T


# %%
# The best weights are solved for, and the margin comes with a lower and an upper bound.

best = simgood.best_margin(kernel(0.1), labels, epsilon=0, p=masses)
print(f"between {best.lower:.9f} and {best.upper:.9f}: {best.basis}")

# %%
# Ten times less margin as a kernel is a hundred times less as a similarity.

gammas = np.geomspace(0.01, 0.5, 8)
margins = [simgood.best_margin(kernel(g), labels, epsilon=0, p=masses).value for g in gammas]

plt.loglog(gammas, gammas, color="black", label="as a kernel: γ")
plt.loglog(gammas, margins, "o", label="as a similarity, solved")
plt.loglog(gammas, 8 * EPSILON * gammas**2, "--", color="grey", label="8εγ²")
plt.gca().set(xlabel="γ", ylabel="margin", title="The similarity keeps only the square")
plt.legend()
plt.show()
