"""
Which similarity suits my classes?
==================================

``assess`` tries the usual similarities, says which differences are real, and keeps the winner. The
data is the wines of three cultivars (Forina and others, UCI).
"""

from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

import simgood

X, y = load_wine(return_X_y=True, as_frame=True)
X, X_new, y, y_new = train_test_split(X, y, test_size=20, random_state=0)

result = simgood.assess(X, y, curves=False, jobs=1)
print(*result.answer, sep="\n")
result.plot().savefig("errors.png", dpi=150)

# %%
# The winner predicts new rows, with probabilities. ``result.save("wine")`` would write it to a
# folder, with a report.

print(result.model.predictions(X_new).assign(true=y_new.to_numpy()).head())
