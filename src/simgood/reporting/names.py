"""Problems and similarities as people write them, in place of their names in files."""

import re

import pandas as pd

PROPER = {"gaussian": "Gaussian", "fisher": "Fisher", "laplacian": "Laplacian", "dtw": "DTW"}
PROPER |= {"euclidean": "Euclidean", "paper.plane": "built-in moons"}
OPTION = re.compile(r"_([a-z]+)-([^_]+)")


def problem_name(problem: str) -> str:
    return PROPER.get(problem, problem.replace("_", " "))


def similarity_name(label: str) -> str:
    """gaussian_width-0.5 becomes "Gaussian (width 0.5)"."""
    name = OPTION.sub("", label)
    name = PROPER.get(name, name.replace("_", " "))
    options = ", ".join(f"{key} {value}" for key, value in OPTION.findall(label))
    return f"{name} ({options})" if options else name


def named(table: pd.DataFrame) -> pd.DataFrame:
    """With a `name` for each problem and similarity. Replicates, such as big@1, share one."""
    problems = [problem_name(problem.partition("@")[0]) for problem in table["problem"]]
    similarities = map(similarity_name, table["similarity"])
    return table.assign(name=[f"{a}, {b}" for a, b in zip(problems, similarities, strict=True)])
