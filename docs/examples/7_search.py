"""
The best similarity for search
==============================

A learner can make up for a poor similarity, and a search cannot. So similarities with nearly the
same error can differ at finding rows of the same class. The data is 600 handwritten digits
(Alpaydin and Kaynak, UCI).
"""

import matplotlib.pyplot as plt
from sklearn.datasets import load_digits

import simgood

X, y = load_digits(return_X_y=True)
similarities = ["linear", "cosine", "manhattan"]
X, y = X[:600], y[:600]
result = simgood.assess(X, y, similarity=similarities, curves=False, jobs=1)

table = result.summary.set_index("similarity")
table["accuracy"] = 1 - table["error"]
table = table[["accuracy", "precision_at_1", "mean_average_precision"]]
print(table.round(3))

table.T.plot.bar(rot=0, ylim=(0, 1), title="Close with a learner, and apart in search")
plt.show()
