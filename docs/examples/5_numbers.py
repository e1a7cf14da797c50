"""
Predict a number
================

Where the labels are a quantity, similarities are ranked by their root mean square error. The data
is the progress of diabetes in 442 patients (Efron, Hastie, Johnstone and Tibshirani).
"""

from sklearn.datasets import load_diabetes

import simgood

X, y = load_diabetes(return_X_y=True, as_frame=True)
result = simgood.assess(X, y, target="numbers", similarity=["linear", "gaussian"], jobs=1)
print(*result.answer, sep="\n")
result.plot("predictions").savefig("predictions.png", dpi=150)

# %%
# The two are compared row by row. The interval of their difference includes 0.

print(result.comparisons[["better", "worse", "difference", "low", "high"]].round(2))
