"""The library leaves the caller's process as it found it. Each test needs a fresh one."""

import sys

from running import run

OWN_HIGHS = """
import cvxpy as cp
import numpy as np
import simgood

S, y = np.eye(2), [0, 1]
for goodness in (simgood.similarity_goodness, simgood.kernel_goodness):
    assert set(goodness(S, y, [0.1], solver="cvxpy").solver) == {"cvxpy"}

x = cp.Variable()  # HiGHS keeps the number of threads of its first solve, and refuses any other
print(cp.Problem(cp.Minimize(x), [x >= 3]).solve(solver="HIGHS", threads=4))
"""

SETTINGS = """
import os, random, signal, warnings

# Some libraries add a warnings filter or a variable when they are imported, whoever imports them.
import matplotlib.pyplot as plt, numba, numpy as np, pandas, seaborn, sklearn.svm, threadpoolctl

plt.switch_backend("svg")
plt.rcParams["font.size"] = 17
threadpoolctl.threadpool_limits(3)


def settings():
    return {
        "environment": dict(os.environ),
        "folder": os.getcwd(),
        "rcParams": dict(plt.rcParams),
        "backend": plt.get_backend(),
        "warnings": (list(warnings.filters), warnings.showwarning),
        "NumPy's errors": np.geterr(),
        "NumPy's generator": [np.asarray(part).tolist() for part in np.random.get_state()],
        "Python's generator": random.getstate(),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "threads": {p["filepath"]: p["num_threads"] for p in threadpoolctl.threadpool_info()},
    }


def check(step):
    changed = [name for name, value in settings().items() if value != before[name]]
    assert not changed, f"{step} changed {changed}"


before = settings()
from simgood import *
check("importing")

X, y = np.random.default_rng(0).normal(size=(24, 2)), np.arange(24) % 2
K = np.exp(-((X[:, None] - X) ** 2).sum(axis=2))
kernel_goodness(K, y, [0.1])
similarity_goodness(K, y, [0.1])
svm_path(K, y, [1])
best_margin(K, y, 0.1)
check("goodness")
LandmarkClassifier(n_landmarks=5, random_state=0).fit(X, y).predict(X)
check("the classifier")
result = assess(X, y, similarity="gaussian", repeats=1, jobs=1)
check("assess")
result.plot()
check("plot")
result.save("saved")
load("saved").predict(X)
check("save and load")
"""


def test_the_caller_can_still_choose_the_threads_of_highs(tmp_path):
    assert run([sys.executable, "-c", OWN_HIGHS], tmp_path).split()[-1] == "3.0"


def test_no_global_setting_changes(tmp_path):
    run([sys.executable, "-c", SETTINGS], tmp_path)


def test_the_folds_are_the_same_with_another_blas_kernel(tmp_path):
    code = (
        "import numpy as np; from simgood.learning.folds import fold_numbers\n"
        "rng = np.random.default_rng(0)\n"
        "for classes in (2, 3, 5, 10):\n"
        "    for groups in (np.arange(200), rng.integers(60, size=200)):\n"
        "        for k in (3, 5, 10):\n"
        "            print(*fold_numbers(rng.integers(classes, size=200), groups, k, rng))"
    )
    command = [sys.executable, "-c", code]
    assert run(command, tmp_path) == run(command, tmp_path, OPENBLAS_CORETYPE="Nehalem")
