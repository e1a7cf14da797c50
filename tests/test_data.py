import numpy as np
import pytest
from instances import inner_products

import simgood
from simgood.core.seeds import random_stream
from simgood.study.datasets import generators
from simgood.study.datasets.catalogue import DataSource


def make_dataset(rng, **entry):
    return DataSource(entry).make(rng, {})


@pytest.mark.parametrize("generator", ["separable", "mixture", "moons", "markov"])
def test_generators_follow_the_seed_and_the_name(generator):
    first, again, renamed, reseeded = (
        make_dataset(random_stream(seed, name), generator=generator, rows=20).rows
        for seed, name in [(0, "a"), (0, "a"), (0, "b"), (1, "a")]
    )
    assert len(first) == 20
    assert np.array_equal(first, again)
    assert not np.array_equal(first, renamed)
    assert not np.array_equal(first, reseeded)


def test_the_separable_margin_is_the_best_one():
    K, y, p = inner_products(generators.separable(random_stream(0), 50, margin=0.15))
    curve = simgood.kernel_goodness(K, y, [0.15, 0.16], p=p)
    assert curve.upper[0] < 1e-6 < curve.lower[1]


def test_noise_and_imbalance_are_exact():
    data = make_dataset(random_stream(0), generator="moons", positive_mass=0.1).distribution
    assert data.p[data.y > 0].sum() == pytest.approx(0.1)
    assert data.consistent
    noisy = make_dataset(random_stream(0), generator="moons", noise=0.2).distribution
    assert not noisy.consistent
    assert np.abs(noisy.given_object(noisy.y)) == pytest.approx(0.6)


def test_fresh_draws_follow_the_discretised_circle():
    angles = generators.circle_angles(random_stream(0), 200_000)
    shares = np.histogram(angles, np.linspace(0, 2 * np.pi, 9))[0] / len(angles)
    assert shares == pytest.approx(generators.circle(None, 8).distribution.p, abs=3e-3)


@pytest.mark.parametrize(("name", "shape"), [("breast_cancer", (569, 30)), ("digits", (356, 64))])
def test_real_data(name, shape):
    whole = make_dataset(random_stream(0), builtin=name)
    part = make_dataset(random_stream(0), builtin=name, rows=100)
    assert whole.rows.shape == shape
    assert part.distribution.y.mean() == pytest.approx(whole.distribution.y.mean(), abs=0.03)
