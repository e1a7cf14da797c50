r"""
Find a counter-example
======================

Every kernel keeps the margin :math:`4\varepsilon_1\gamma^2/\rho` as a similarity. Does it keep a
quarter more? We state that bound, and simgood searches for a distribution that breaks it.
:doc:`/docs/conjectures` has the same steps at a terminal.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

BOUND = """
def too_much(gamma, epsilon1, pi):
    return 5 * epsilon1 * gamma**2 / pi
"""
CONFIG = """
conjectures:
  - {name: too_much, margin: "mine.py:too_much", gamma: 0.3, epsilon1: 0.05, starts: 16}
"""

folder = Path(mkdtemp())
(folder / "mine.py").write_text(BOUND)
(folder / "mine.yaml").write_text(CONFIG)


def simgood(*words):
    command = [sys.executable, "-m", "simgood", *words]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


simgood("run", "-c2", "--configfile", "mine.yaml")
picture = shutil.copy(folder / "results/figures/conjecture_too_much.png", ".")

# %%
# The bound is false. The proof is checked in exact arithmetic, with no solver.

print(simgood("verify", "results/certificates/too_much.json"))
shutil.rmtree(folder)
