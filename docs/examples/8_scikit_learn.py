"""
Any similarity in scikit-learn
==============================

``LandmarkClassifier`` learns from the similarities to a few training rows. The similarity need not
be a kernel: here one is scikit-learn's own, and the other is minus the Manhattan distance.
"""

import matplotlib.pyplot as plt
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.gaussian_process.kernels import RBF
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import cross_val_score

from simgood import LandmarkClassifier

X, y = make_moons(300, noise=0.25, random_state=0)
similarities = {"RBF": RBF(0.5), "−Manhattan": lambda A, B: -cdist(A, B, "cityblock")}

figure, axes = plt.subplots(1, 2, figsize=(8, 3.5), layout="constrained")
for ax, (name, similarity) in zip(axes, similarities.items(), strict=True):
    model = LandmarkClassifier(similarity, n_landmarks=20, random_state=0).fit(X, y)
    DecisionBoundaryDisplay.from_estimator(
        model, X, response_method="predict", cmap="coolwarm", alpha=0.2, ax=ax
    )
    ax.scatter(*X.T, c=y, s=8, cmap="coolwarm")
    ax.scatter(*X[model.landmark_indices_].T, facecolors="none", edgecolors="black")
    ax.set_title(f"{name}: {cross_val_score(model, X, y).mean():.0%} right on held-out rows")
figure.supxlabel("The circles are the landmarks.")
plt.show()
