"""Running the real workflow, in folders of the tests' own."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import warm

ROOT = Path(__file__).resolve().parents[1]
QUICK = ("--configfile", "config/quick.yaml")
SNAKEMAKE = (sys.executable, "-m", "snakemake")
CHECKOUT = "Snakefile pyproject.toml README.md src workflow config profiles benchmarks tools"


def run(command, folder, status=0, **environment):
    """What the command printed, having checked its exit status."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=560,
    )
    assert done.returncode == status, done.stdout[-6000:]
    return done.stdout


def snakemake(folder, *arguments, **options):
    return run([warm.python(), "-m", "snakemake", *arguments], folder, **options)


def simgood(folder, *arguments, **options):
    return run([warm.python(), "-m", "simgood", *arguments], folder, **options)


def copy_checkout(folder):
    for name in CHECKOUT.split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)


def planned(printed):
    """How many jobs of each rule a dry run would start."""
    counts = dict(re.findall(r"(?m)^(\w+) +(\d+)$", printed))
    return {rule: int(n) for rule, n in counts.items() if rule not in ("all", "study", "total")}


def tables(results):
    found = {path.name: path.read_bytes() for path in (results / "tables").iterdir()}
    assert "claims.csv" in found
    return found


def pip_install(folder, what):
    """Install into a new environment. It borrows pip and our dependencies, but not simgood."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed")
    run([folder / "bin/python", "-m", "pip", "install", *options, what], folder)
    where = run([folder / "bin/python", "-c", "import simgood; print(simgood.__file__)"], folder)
    assert where.startswith(str(folder))


def stage_files(results, problem, similarity):
    """All that is stored about one similarity."""
    return [results / f"datasets/{problem}.npz", *results.glob(f"*/{problem}/{similarity}.npz")]


def blocks(page, language):
    """The fenced blocks of one language in a page of the manual."""
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"))


def follow(page, folder):
    """Save the files of a tutorial, and run its commands."""
    script = [f'simgood() {{ "{warm.python()}" -m simgood "$@"; }}']
    text = (ROOT / page).read_text("utf-8")
    for file, block in re.findall(r"(?s)(?:Save this as `([^`]+)`[^`]*)?```\w+\n(.*?)```", text):
        script.append(f"cat > {file} <<'END'\n{block}END" if file else block)
    run(["bash", "-e", "-c", "\n".join(script)], folder)


def tool(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / f"tools/{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def overfull_boxes(tables, folder):
    """What pdflatex finds too wide, in the narrow text of LaTeX's default page."""
    body = "\n".join(path.read_text() for path in tables)
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    (folder / "t.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
    run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"], folder)
    return re.findall("Overfull.*", (folder / "t.log").read_text(errors="replace"))
