"""Put the study's headline findings and figure into the README:  snakemake -c4 readme"""

import re
import shutil
import sys
import textwrap
from pathlib import Path

from simgood.pipeline.tables import read_tables
from simgood.reporting import findings

README = Path(__file__).resolve().parents[1] / "README.md"


def block(folder: Path) -> str:
    tables = read_tables(folder.glob("*.csv"))
    claims = tables["claims"]
    own = (claims["origin"] == "project").sum()
    bullets = [
        f"The verdicts on {len(claims) - own} claims of the paper and {own} of our own: "
        f"{findings.verdict_counts(claims)}. [Findings](docs/findings.md) has the corrections and "
        "the proofs.",
        "The guarantees, which assume consistent labels, can be raised to 4ε₁γ²/ρ in hinge loss "
        "and ε₁γ²/ρ in violations, where ρ "
        f"is the mass of the larger class. {findings.closing_the_gap(tables['gap'])}",
        "The paper asks whether distances avoid the loss from γ to γ², and they do not: between "
        "points of unit length, the similarity 1 − d/√2 is sure of a margin of 2ε₁γ²/ρ in hinge "
        "loss, and of no more as γ falls. With equal classes, no non-decreasing function of the "
        "kernel into [−1, 1] is sure of more than four times that.",
        "Under the revised definition of Balcan, Blum and Srebro, a kernel with no loss at γ keeps "
        "the margin γ² whatever ε₁ is. The price is that the mass τ of its reasonable points falls "
        "to 4ε₁ or less.",
        findings.headroom(tables["headroom"]),
        findings.learners(tables["learning_curves"]),
    ]
    lines = [textwrap.fill(f"- {text}", 100, subsequent_indent="  ") for text in bullets if text]
    picture = "![The guarantees, the ceilings and the solved worst cases](docs/headline.png)"
    return "\n".join([*lines, "", picture, ""])


if __name__ == "__main__":
    figure, headline, claims = map(Path, sys.argv[1:4])
    shutil.copyfile(figure, headline)
    place = re.compile(r"(?s)(?<=<!-- made by: snakemake -c4 readme -->\n).*(?=<!-- end -->)")
    README.write_text(place.sub(block(claims.parent), README.read_text("utf-8")), "utf-8")
