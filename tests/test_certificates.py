"""The exact checker: it agrees with an independent solver, and catches every change."""

import ast
import json
import sys
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from running import run
from scipy.linalg import block_diag

import simgood
from simgood import verify
from simgood.cli import main
from simgood.similarities.transforms import BUILT_IN, Transform
from simgood.study.conjectures.certificates import as_text, certificate, exact
from simgood.study.conjectures.descent import in_ball
from simgood.study.conjectures.example import Example, Question
from simgood.study.conjectures.worked import worked_examples

STORED = sorted((Path(__file__).parent / "formats/certificate-1").glob("*.json"))
TRANSFORMS = [None, *BUILT_IN, "bounds:signed_square"]


def random_case(transform, definition="balanced", seed=0):
    rng = np.random.default_rng(seed)
    y, p = np.array([1.0, 1, -1, -1]), np.array([0.1, 0.5, 0.15, 0.25])
    X = in_ball(rng.normal(size=(4, 3)) / 2, y, 0.1) * [1, 0.95, 0.95]
    example = Example(X.round(2), y, p, np.array([3.0, 1, 2, 1]), p)
    question = Question(0.1, 0.2, definition, transform and Transform(transform, 0.8))
    return example.solved(question), question


@pytest.mark.parametrize("definition", ["balanced", "unweighted", "signed"])
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_the_ceiling_is_the_optimum_on_the_copies_written_out(transform, definition):
    example, question = random_case(transform, definition, seed=len(str(transform)))
    listed = np.repeat(range(4), example.N.astype(int))
    X = example.X[listed]
    S = X @ X.T
    if transform:
        X = np.c_[X, block_diag(*np.sqrt(1 - S.diagonal()))]
        S = question.transform(np.where(np.eye(7), 1, X @ X.T))
    y, p = example.y[listed], (example.p / example.N)[listed]
    best = simgood.best_margin(S, y, 0.2, p=p, definition=definition, solver="cvxpy")
    found = certificate(example, question, claimed=3)
    assert float(Fraction(found["ceiling"])) == pytest.approx(best.value, rel=1e-6, abs=1e-12)
    assert verify.check(found).startswith("On 7 points")


@pytest.mark.parametrize("transform", BUILT_IN)
def test_an_enclosure_is_narrow_and_agrees_with_floating_point(transform):
    for K in map(Fraction, ["-1", "-999/1000", "-1/4", "0", "1/1000000", "1/3", "3/4", "1"]):
        low, high = verify.enclosure(transform, K, Fraction(4, 5))
        assert 0 <= high - low <= Fraction(2, 10**18)
        assert float(low) == pytest.approx(Transform(transform, 0.8)(np.array(float(K))), abs=1e-14)


@pytest.mark.parametrize(
    ("transform", "K", "value"),
    [
        ("angle", "1/2", "1/3"),
        ("angle", "-1", "-1"),
        ("angle", "1", "1"),
        ("distance", "8/9", "2/3"),
        ("distance", "1/2", "0.292893218813452475599155637895150960715164"),
        ("square_root", "-1/9", "-1/3"),
        ("square_root", "0", "0"),
        ("gaussian", "1/2", "0.367879441171442321595523770161460867445811"),
    ],
)
def test_an_enclosure_holds_the_known_value(transform, K, value):
    low, high = verify.enclosure(transform, Fraction(K), Fraction(1))
    assert low <= Fraction(value) <= high


def test_the_worse_end_of_each_enclosure_is_used():
    one, half = Fraction(1), Fraction(1, 2)
    S = [[(one, one), (-half, half)], [(-half, half), (one, one)]]
    for definition, expected in [("balanced", 3 * half), ("signed", 3 * half / 2)]:
        assert verify.support(definition, S, [one, -one], [half, half], [half, half]) == expected


def alterations(value):
    """Each differs from it in one place."""
    if isinstance(value, list):
        yield value[:-1]
        yield [*value, value[-1]]
        for i, item in enumerate(value):
            yield from ([*value[:i], other, *value[i + 1 :]] for other in alterations(item))
        return
    yield from {None, "", 1, "identity", "signed", "violation", "hinge", "other.py:f"} - {value}
    try:
        number = verify.number(value)
    except ValueError:
        yield f"{value} "
        return
    tiny = Fraction(1, 10**30)
    yield from map(str, {number + tiny, number - tiny, number + 1, 2 * number, 0} - {number})


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_certificate_is_right_and_every_altered_field_is_caught(path):
    right = json.loads(path.read_bytes())
    assert verify.check(right) == right["statement"]
    changed = [right | {"further": "1"}]
    for key, value in right.items():
        changed.append({name: right[name] for name in right if name != key})
        changed += [right | {key: other} for other in alterations(value)]
    assert len(changed) > 300
    for wrong in changed:
        with pytest.raises((ValueError, KeyError, TypeError)):
            verify.check(wrong)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"claimed": "1/250"}, "ceiling < claimed"),
        ({"gamma": "1/10"}, "has the margin γ"),
        ({"masses": ["1/20", "9/20", "1/20", "1/2"]}, "sum to 1"),
        ({"masses": ["1/20", "1", "1/20", "-1/10"]}, "masses are positive"),
        ({"dual": ["1/10", "0", "1/10", "0"]}, "between 0 and the masses"),
        ({"dual": ["1/20", "-1/100", "1/20", "0"]}, "between 0 and the masses"),
        ({"dual": ["1/40", "0", "1/50", "0"]}, "more than ε₁"),
        ({"loss": "violation"}, "each point of the dual weighs more"),
        ({"copies": ["1/2", "1", "1", "1"]}, "copies are counts"),
        ({"labels": ["1", "-1", "-1", "1"]}, "least score is 1"),
        ({"points": [["40/399", "1"], ["0", "1"], ["-40/399", "0"], ["0", "-1"]]}, "length"),
    ],
)
def test_a_false_proof_is_caught_even_if_it_agrees_with_itself(changes, message):
    def checked(forged):
        return verify.check(forged | verify.conclusions(forged))

    right = worked_examples()["paper.sharp_hinge"].certificate()
    assert checked(deepcopy(right))
    with pytest.raises(ValueError, match=message):
        checked(right | changes)


def test_the_worked_examples_have_their_closed_forms():
    worked = worked_examples().items()
    found = {name: json.loads(as_text(each.certificate())) for name, each in worked}
    t2, gamma2, epsilon = Fraction(40, 399) ** 2, Fraction(20, 201) ** 2, Fraction(1, 20)
    just_over = Fraction(1001, 1000)
    assert {name: Fraction(each["ceiling"]) for name, each in found.items()} == {
        "paper.section5": 8 * just_over * epsilon * gamma2,
        "paper.theorem3": 2 * just_over * epsilon * t2,
        "paper.theorem4": Fraction(64, 3) * epsilon * gamma2,
        "paper.sharp_hinge": 8 * epsilon * t2,
        "paper.sharp_violation": 2 * just_over * epsilon * t2,
        "paper.three_points": 0,
    }


def test_a_users_function_is_named_and_its_matrix_taken_as_given():
    found = certificate(*random_case("bounds:signed_square"), claimed=3)
    assert "is about the matrix that the function returned" in verify.check(found)
    assert "matrix" not in verify.check(certificate(*random_case("angle"), claimed=3))


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [((0, 1), "1/7", "function of the kernel"), ((0, 0), "7", "lies in")],
)
def test_a_users_matrix_must_be_a_similarity_of_the_kernel(place, value, message):
    forged = certificate(*random_case("bounds:signed_square"), claimed=3)
    forged["matrix"][place[0]][place[1]] = value
    with pytest.raises(ValueError, match=message):
        verify.conclusions(forged)


def test_a_field_given_twice_and_other_digits_are_refused(tmp_path):
    text = STORED[0].read_text("utf-8")
    (tmp_path / "twice.json").write_text(text.replace("{", '{"claimed": "1/999999",', 1), "utf-8")
    assert verify.main([tmp_path / "twice.json"]) == 1
    with pytest.raises(ValueError, match="is a fraction"):
        verify.number("৪/40")


def test_a_certificate_that_refutes_nothing_is_not_written():
    example, question = random_case(None)
    with pytest.raises(ValueError, match="ceiling < claimed"):
        as_text(certificate(replace(example, u=example.p), question, claimed=1e-9))


@pytest.mark.parametrize("text", ["1/10", "-1/30", "40/399", "0", "101/10000", "1/1000000000"])
def test_a_round_number_gets_its_fraction_back(text):
    assert exact(float(Fraction(text))) == Fraction(text)


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", "3", "[" * 100_000, " " * 2_000_000, '{"points": 1, "classifier": 1}']
)
def test_the_command_fails_if_any_file_is_no_certificate(text, tmp_path, capsys):
    (bad := tmp_path / "bad.json").write_text(text)
    assert main(["verify", *map(str, STORED)]) == 0
    assert main(["verify", str(bad), str(STORED[0])]) == 1
    assert main(["verify", str(tmp_path / "absent.json")]) == 1
    printed = capsys.readouterr().out
    assert printed.count("WRONG") == 1
    assert "absent.json could not be read" in printed


def test_the_checker_runs_on_the_standard_library_alone(tmp_path):
    source = Path(verify.__file__).read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
    (tmp_path / "verify.py").write_text(source, "utf-8")
    printed = run([sys.executable, "-IS", "verify.py", *STORED], tmp_path)
    assert printed.count("is right") == len(STORED) >= 4
