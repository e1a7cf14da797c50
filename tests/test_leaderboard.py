"""Mean ranks across data sets, against SciPy and closed forms."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from running import ROOT
from scipy import stats

from simgood.assessment.leaderboard.answer import answer
from simgood.assessment.leaderboard.ranks_figure import draw
from simgood.assessment.leaderboard.standings import Standings
from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import read_config
from simgood.pipeline.plan import Plan
from simgood.pipeline.stages import standings as stage

RNG = np.random.default_rng(0)
ERRORS = pd.DataFrame(RNG.random((14, 4)) / 10 + [0, 0.01, 0.05, 0.2], columns=list("abcd"))


def leaderboard(errors):
    long = errors.rename(index=str).stack().dropna().rename_axis(["assessment", "similarity"])
    return long.reset_index(name="balanced_error").assign(chance=0.5)


def standings_of(errors):
    return Standings.of(leaderboard(errors))


def mean_ranks(errors):
    return standings_of(errors).ranks.set_index("similarity")["mean_rank"].to_dict()


@pytest.mark.parametrize("digits", [2, 9])
def test_on_whole_tables_it_is_the_usual_procedure(digits):
    errors = ERRORS.round(digits)
    found = standings_of(errors)
    assert mean_ranks(errors) == pytest.approx(errors.rank(axis=1).mean().to_dict())
    assert found.friedman == pytest.approx(stats.friedmanchisquare(*errors.to_numpy().T).pvalue)
    gaps = [(errors[a] - errors[b]).round(10) for a, b in combinations(errors, 2)]
    p = sorted(stats.wilcoxon(each).pvalue for each in gaps)
    holm = [min(1, max((6 - j) * p[j] for j in range(i + 1))) for i in range(6)]
    assert sorted(found.pairs["p_value"]) == pytest.approx(p)
    assert sorted(found.pairs["p_holm"]) == pytest.approx(holm)
    assert "d" in found.beaten_by("a")
    assert "b" not in found.beaten_by("a")


def test_nobody_gains_from_the_absence_of_a_strong_rival():
    """Plain ranks would give c the mean 1.2 and b 2, although b beats c wherever they meet."""
    rows = [[0.1, 0.2, 0.3, 0.4]] + [[np.nan, np.nan, 0.3, 0.4]] * 9
    assert mean_ranks(pd.DataFrame(rows, columns=list("abcd"))) == {"a": 1, "b": 2, "c": 3, "d": 4}


def test_a_rare_candidate_neither_leads_nor_costs_the_others_power():
    found = standings_of(ERRORS.assign(rare=pd.Series([0.0, 0.0])))
    assert found.ranks["similarity"][0] == "rare"
    assert found.leader == standings_of(ERRORS).leader
    assert sorted(found.pairs["p_holm"].dropna()) == sorted(standings_of(ERRORS).pairs["p_holm"])
    assert "fewer data sets: rare on 2" in " ".join(answer(found))


def test_too_few_data_sets_are_said_to_be():
    sweep = pd.DataFrame(np.outer(np.arange(1, 10), [1, 2, 4, 8, 16]) / 500, columns=list("abcde"))
    assert "at least 9" in " ".join(answer(standings_of(sweep[:8])))
    assert "It beats every other candidate" in " ".join(answer(standings_of(sweep)))


def test_equal_candidates_are_not_told_apart():
    found = standings_of(ERRORS.assign(b=ERRORS["a"], c=ERRORS["a"], d=ERRORS["a"]))
    assert found.ranks["mean_rank"].tolist() == [2.5] * 4
    assert found.pairs["p_holm"].tolist() == [1] * 6
    assert found.friedman is None
    assert "a shares the lead with b, c and d" in next(answer(found))


def test_the_units_of_numbers_have_no_say():
    table = leaderboard(ERRORS)
    units = 10.0 ** table["assessment"].astype(int)
    numbers = table.assign(
        rmse=table["balanced_error"] * units, chance=units, balanced_error=np.nan
    )
    mixed = pd.concat([table[:20], numbers[20:]])
    assert Standings.of(mixed).pairs.equals(Standings.of(table).pairs)


@pytest.mark.parametrize("errors", [ERRORS, pd.DataFrame({"a": {0: 0.1}, "b": {1: 0.2}})])
def test_the_page_and_the_figure_keep_names_as_text(errors, tmp_path):
    table = leaderboard(errors.rename(columns={"a": "<i>$\\a$"}))
    assert draw(table).get_figwidth() > 0
    table.to_csv(tmp_path / "leaderboard.csv", index=False)
    pictures = [tmp_path / "mean_ranks.png", tmp_path / "leaderboard.png"]
    for picture in pictures:
        picture.touch()
    out = [tmp_path / name for name in ("ranks.csv", "pairs.csv", "answer.txt", "page.html")]
    (tmp_path / "glass.txt").write_text("Warning: a leak.")
    stage.run(tmp_path / "leaderboard.csv", [tmp_path / "glass.txt", pictures[0]], pictures, out)
    assert "of the report on glass." in out[3].read_text()
    assert "<i>" not in out[3].read_text()
    assert ("nothing to compare" in out[2].read_text()) == (len(errors) == 2)


def test_the_shipped_config_needs_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = read_config(ROOT / "config/leaderboard.yaml")
    plan = Plan(resolve({"assessments": config["assessments"]}))
    assert [len(each.jobs) for each in plan.assessments.values()] == [5, 5, 5, 6, 5, 6]
    assert "<results>/leaderboard.html" in plan.published


def test_inputs_may_be_named_alike_across_assessments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ERRORS.assign(label=np.arange(14) % 2).to_csv("x_1.csv", index=False)
    np.save("x_2.npy", ERRORS)
    entry = {"name": "x", "files": {"old": "x_1.csv", "new": "x_2.npy"}, "similarity": "cosine"}
    jobs = Plan(resolve({"assessments": [entry]})).assessments["x"].jobs.values()
    assert [job.name for job in jobs] == ["old: cosine", "new: cosine"]
    for wrong in (entry | {"builtin": "iris"}, {"name": "x"}):
        with pytest.raises(ValueError, match="either files or builtin"):
            resolve({"assessments": [wrong]})
