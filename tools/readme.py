"""Put the study's headline findings and figure into the README:  snakemake -c4 readme"""

import re
import shutil
import sys
import textwrap
from pathlib import Path

from simgood.pipeline.tables import read_tables
from simgood.study.experiments.learning_curves.findings import in_practice
from simgood.study.report.wording import span
from simgood.study.tables.rows import nearest

README = Path(__file__).resolve().parents[1] / "README.md"


def block(folder: Path) -> str:
    tables = read_tables(folder.glob("*.csv"))
    claims = tables["claims"].set_index("claim")
    if (claims["verdict"] == "fails").any():
        sys.exit("A claim fails, so these findings may be false.")
    corrected = (claims["verdict"] == "corrected").sum()
    example = nearest(tables["answer"], gamma=0.1)
    apart = example["theorem4"] / example["theorem2"]
    constant = example["sharp_hinge"] / (example["epsilon1"] * example["gamma"] ** 2)
    good = tables["headroom"].query("best_split")
    bullets = [
        f"**The paper's four theorems hold,** but {corrected} smaller statements need a "
        "[correction](docs/findings.md#corrections).",
        f"**The paper's upper and lower bounds are {apart:.0f} times apart, and ours meet.** "
        f"Under the conditions above, every kernel keeps {constant:.0f}εγ², and some keep "
        "hardly more.",
        "**No fixed continuous transform of the kernel has a better worst case.** The square root, "
        "which the paper suggests, can be useless on three points. The distance d, used as "
        "1 − d/√2, keeps half as much as the kernel.",
        "**On this study's data, kernels keep more than the worst case.** The "
        f"{len(good)} that fit their labels well keep {span(good['ratio'], '.0f')} times "
        f"the paper's guarantee, and {span(good['sharp_ratio'], '.0f')} times ours.",
        "**The lost margin need not cost accuracy.** " + in_practice(tables["learning_curves"]),
    ]
    return "".join(
        textwrap.fill(f"- {text}", 100, subsequent_indent="  ") + "\n" for text in bullets
    )


if __name__ == "__main__":
    figure, headline, claims = map(Path, sys.argv[1:4])
    shutil.copyfile(figure, headline)
    place = re.compile(r"(?s)(?<=<!-- made by: snakemake -c4 readme -->\n).*(?=<!-- end -->)")
    README.write_text(place.sub(block(claims.parent), README.read_text("utf-8")), "utf-8")
