"""Real data that scikit-learn ships, as files for the config's assessments.

iris           Fisher; 150 flowers of 3 species
wine           Forina and others, UCI; 178 wines of 3 cultivars
breast_cancer  Wolberg, Street and Mangasarian, UCI; 569 tumours, benign or not
digits         Alpaydin and Kaynak, UCI; 1,797 handwritten digits
diabetes       Efron, Hastie, Johnstone and Tibshirani; the progress of 442 patients, a number
linnerud       Tenenhaus; the waists of 20 men, a number, from three exercises
"""

from pathlib import Path

from simgood.core.files import write_text
from simgood.core.options import Options

FOLDER = Path(".snakemake/simgood-tables")
OF_NUMBERS = ("diabetes", "linnerud")


def builtin_entry(name: str) -> Options:
    """The keys of an assessment that reads it."""
    return {"files": [_path(name)], "target": "numbers" if name in OF_NUMBERS else "classes"}


def _path(name: str) -> str:
    """The path of its CSV file, which has the label in the column "target"."""
    path = FOLDER / f"{name}.csv"
    if not path.is_file():
        from sklearn import datasets

        found = getattr(datasets, f"load_{name}")(as_frame=True)
        target = found.target
        if name == "linnerud":
            target = target["Waist"]
        write_text(path, found.data.assign(target=target).to_csv(index=False, lineterminator="\n"))
    return str(path)
