"""Problems and similarities as people write them, in place of their names in files."""

import re

import pandas as pd

from simgood.study.tables.rows import PAIR

PROPER = {"gaussian": "Gaussian", "fisher": "Fisher", "laplacian": "Laplacian", "dtw": "DTW"}
PROPER |= {"euclidean": "Euclidean", "paper.plane": "built-in moons"}
OPTION = re.compile(r"_([a-z][a-z0-9.]*)-([^_]+)")


def problem_name(problem: str) -> str:
    return PROPER.get(problem, problem.replace("_", " "))


def similarity_name(label: str) -> str:
    """gaussian_width-0.5 becomes "Gaussian (width 0.5)". A swept option is left out."""
    name = OPTION.sub("", label)
    is_own = "." in name
    if not is_own:
        name = PROPER.get(name, name.replace("_", " "))
    fixed = [(key, value) for key, value in OPTION.findall(label) if value != "swept"]
    options = ", ".join(f"{key.replace('.', '_')} {value}" for key, value in fixed)
    return f"{name} ({options})" if options else name


def named(table: pd.DataFrame) -> pd.DataFrame:
    """With a `name` for each problem and similarity. Replicates, such as big@1, share one."""
    problems = [problem_name(problem.partition("@")[0]) for problem in table["problem"]]
    similarities = map(similarity_name, table["similarity"])
    return table.assign(name=[f"{a}, {b}" for a, b in zip(problems, similarities, strict=True)])


def middle_cases(table: pd.DataFrame) -> pd.DataFrame:
    """Of each sweep, only the case in the middle of its list. Its `name` says which that is."""
    table = named(table).fillna({"case": ""})
    middle = table.groupby(PAIR)["case"].transform(lambda c: c.unique()[(c.nunique() - 1) // 2])
    rows = table[table["case"] == middle]
    return rows.assign(name=(rows["name"] + "\n" + rows["case"]).str.strip())
