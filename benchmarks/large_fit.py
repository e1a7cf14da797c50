"""Time and memory of `LandmarkClassifier` on 100,000 rows with 500 landmarks, on one thread."""

import resource
import time

import numpy as np
from threadpoolctl import threadpool_limits

from simgood import LandmarkClassifier
from simgood.datasets.generators import mixture

if __name__ == "__main__":
    dataset = mixture(np.random.default_rng(0), 100_000)
    with threadpool_limits(1):
        start = time.perf_counter()
        model = LandmarkClassifier(n_landmarks=500, random_state=0).fit(
            dataset.rows, dataset.distribution.y
        )
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{seconds:.0f} s, {peak:.2f} GB, duality gap {model.duality_gap_:.0e}")
