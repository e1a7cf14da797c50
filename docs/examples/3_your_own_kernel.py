"""
How much margin does your kernel lose?
======================================

Any matrix of similarities will do. Here it is a Laplace kernel on two moons, used once through its
feature space and once as a plain similarity. :doc:`/docs/tutorial` sweeps its width in the
workflow.
"""

import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

import simgood

X, y = make_moons(200, noise=0.2, random_state=0)
K = np.exp(-cdist(X, X))

margins = np.geomspace(0.001, 1, 16)
as_kernel = simgood.kernel_goodness(K, y, margins).to_frame()
as_similarity = simgood.similarity_goodness(K, y, margins).to_frame()
print(as_similarity[["margin", "lower", "upper", "basis"]].iloc[4:8])

# %%
# At any loss, the distance between the two curves is the margin that is lost.

plt.semilogx(as_kernel["margin"], as_kernel["value"], "o-", color="black", label="as a kernel")
plt.semilogx(as_similarity["margin"], as_similarity["value"], "o-", label="as a similarity")
plt.gca().set(xlabel="margin", ylabel="least hinge loss", title="The same loss at a smaller margin")
plt.legend()
plt.show()
