"""Set up everything from uv.lock, and then run. Needs only Python 3.11 or later.

python3 bootstrap.py study [SNAKEMAKE ARGUMENTS]   the whole study, into results/
python3 bootstrap.py test [PYTEST ARGUMENTS]       the tests
python3 bootstrap.py quick [PYTEST ARGUMENTS]      the tests that are not slow, in two minutes
python3 bootstrap.py oldest [PYTEST ARGUMENTS]     the tests, on the oldest versions allowed
python3 bootstrap.py docs                          the manual, as build/site/index.html
python3 bootstrap.py run COMMAND...                any command, in the environment .venv
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = "uv==0.13.15"
TESTS = ["pytest", "-n2"]
TASKS = {
    "study": ["snakemake", "-c4"],
    "test": TESTS,
    "quick": [*TESTS, "-m", "not slow"],
    "oldest": TESTS,
    "docs": ["sphinx-build", "-qEW", "-c", "docs/site", "-d", "build/doctrees", ".", "build/site"],
    "run": [],
}
OLDEST = ROOT / ".venv-oldest"
OLDEST_PYTHON = "3.11"


def install_uv() -> Path:
    """uv reads the lock file. It gets an environment of its own, apart from what it installs."""
    scripts = ROOT / ".tools" / ("Scripts" if os.name == "nt" else "bin")
    if not any(scripts.glob("uv*")):
        subprocess.run([sys.executable, "-m", "venv", "--clear", scripts.parent], check=True)
        subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", UV], check=True)
    return scripts / "uv"


def install_oldest(uv: Path) -> None:
    """Every dependency at its lower bound. The tools for testing are the newest that fit."""
    install = ["pip", "install", "--python", str(OLDEST)]
    steps = [
        ["venv", "--clear", "--python", OLDEST_PYTHON, str(OLDEST)],
        [*install, "--resolution", "lowest-direct", "-r", "pyproject.toml", "--editable", "."],
        [*install, "--group", "test"],
    ]
    for step in steps:
        if subprocess.run([uv, *step], cwd=ROOT).returncode:
            sys.exit(f"Could not install the oldest versions, which need Python {OLDEST_PYTHON}.")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"simgood needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS or sys.argv[1:] == ["run"]:
        sys.exit(__doc__)
    try:
        uv = install_uv()
    except subprocess.CalledProcessError:
        sys.exit("Could not install uv. That takes a network, and on Debian python3-venv.")
    if sys.argv[1] == "oldest":
        install_oldest(uv)
        where = ["--no-project", "--python", str(OLDEST)]
    elif (ROOT / ".venv").exists():  # uv keeps it, whichever Python runs this script
        where = ["--locked"]
    else:
        where = ["--locked", "--python", sys.executable]
    command = [str(uv), "run", *where, "--", *TASKS[sys.argv[1]], *sys.argv[2:]]
    environment = os.environ | {"PATH": f"{os.environ['PATH']}{os.pathsep}{uv.parent}"}
    environment.pop("VIRTUAL_ENV", None)
    return subprocess.run(command, cwd=ROOT, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
