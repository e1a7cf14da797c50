"""A `python -m` that forks from a process with Snakemake and simgood loaded, as a run's jobs do.

Most runs of Snakemake in the tests would otherwise spend longer on loading than on their work.
Its jobs are forked here too, unless SIMGOOD_PRELOAD=1 asks for a server of the run's own. A command
with a PYTHONPATH imports simgood afresh. test_anywhere.py starts plain processes, and compares.
"""

import atexit
import gc
import os
import pkgutil
import runpy
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import simgood
from simgood.pipeline.fingerprints import fingerprint
from simgood.pipeline.runtime import client
from simgood.pipeline.runtime.forking import launch, serve
from simgood.pipeline.runtime.job import NEW_OBJECTS_PER_COLLECTION, use_one_blas_thread
from simgood.pipeline.runtime.preload import preload

FOR_PLANNING = """
    simgood.cli simgood.pipeline.config simgood.pipeline.plan
    smart_open snakemake.cli snakemake.workflow snakemake_executor_plugin_slurm
"""
STAND_IN = """#!{python} -IS
import os, sys
sys.path.append({runtime!r})
from client import hand_over

if "-m" not in sys.argv[1:3]:
    os.execv({python!r}, [{python!r}, *sys.argv[1:]])
os.environ.setdefault("SIMGOOD_PRELOAD", "0")
os.environ.update(WARM_GROUP=str(os.getpgrp()))
status = hand_over(sys.argv[1:], {address!r})
if status is None:
    sys.exit("The server of tests/warm.py has ended.")
sys.exit(status)
"""


@cache
def python():
    """The path of the stand-in for the interpreter. The server ends with this process."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    path, runtime = Path(folder.name, "python"), str(Path(client.__file__).parent)
    address = launch(__file__, str(path))
    path.write_text(STAND_IN.format(python=sys.executable, runtime=runtime, address=address))
    path.chmod(0o700)
    return str(path)


def module_and_arguments(words):
    return words[words.index("-m") + 1 :]


def load(command):
    module, *arguments = module_and_arguments(command.words)
    if module == "simgood.pipeline":
        preload(stage=arguments[0])
    else:
        load_for_planning()


@cache
def load_for_planning():
    for name in FOR_PLANNING.split():
        import_module(name)
    fingerprint(*(found.name for found in pkgutil.walk_packages(simgood.__path__, "simgood.")))


def run(command):
    with suppress(OSError):  # so that a signal to the client's group reaches the fork
        os.setpgid(0, int(os.environ["WARM_GROUP"]))
    if "-P" not in command.words[:1]:
        sys.path.insert(0, command.folder)
    if "PYTHONPATH" in os.environ:
        sys.path[:0] = os.environ["PYTHONPATH"].split(os.pathsep)
        forget_simgood()
    os.execv = lambda _, words: run_module(words)  # a fork must stay, to answer
    run_module(command.words)


def forget_simgood():
    for name in list(sys.modules):
        if name.partition(".")[0] == "simgood":
            del sys.modules[name]


def run_module(words):
    sys.argv = module_and_arguments(words)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    use_one_blas_thread()
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    sys.executable = sys.argv[1]  # so that Snakemake's jobs come here too
    serve(load, run)
