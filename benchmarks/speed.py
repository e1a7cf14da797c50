"""Time simgood and its peers, one after another, each on one thread in a process of its own."""

import argparse
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
import seaborn as sns
from threadpoolctl import threadpool_limits

from benchmarks.contestants import CONTESTANTS
from benchmarks.instances import LANDMARKS, PUBLIC, instance
from simgood.core.types import Record
from simgood.reporting.theme import panels, render, shared_legend, themed

SMALL_ROWS = 1500  # smaller instances have a mean of their own
TIMED_SECONDS = 10  # a short run is noisy, so it is repeated within this, and the best counts
MOST_TRIES = 5
WARM_UP = {"landmark curve": f"landmarks-{5 * LANDMARKS}", "classifier": "features-700"}


def races(sizes: list[int], others: list[str]) -> Iterator[tuple[str, str, str]]:
    """(instance, work, solver). The peers run at `sizes`; ours also at five times the first."""
    first = sizes[0]
    for name in [*(f"mixture-{n}" for n in [first // 2, *sizes]), *others, f"indefinite-{first}"]:
        for work, solver in CONTESTANTS:
            kernel_work = work == "SVM path" and not name.startswith("indefinite")
            slow = solver == "cvxpy" and name not in (f"mixture-{first // 2}", f"mixture-{first}")
            if (work == "similarity curve" or kernel_work) and not slow:
                yield name, work, solver
    for solver in ("simgood", "HiGHS"):
        yield f"mixture-{first}", "reasonable curve", solver
    for work in ("similarity curve", "SVM path", "kernel curve"):
        yield f"mixture-{5 * first}", work, "simgood"
    for factor in (25, 50, 100):
        yield f"landmarks-{factor * first}", "landmark curve", "simgood"
    yield f"features-{50 * first}", "classifier", "simgood"


def race(name: str, work: str, solver: str) -> Record:
    contestant = CONTESTANTS[work, solver]
    with threadpool_limits(1):
        if solver in (
            "simgood",
            "with the check",
        ):  # load the compiled code before the clock starts
            contestant(*instance(WARM_UP.get(work, "mixture-700")))
        S, y = instance(name)
        times: list[float] = []
        while len(times) < MOST_TRIES and sum(times) < TIMED_SECONDS:
            start = time.perf_counter()
            gap = contestant(S, y)
            times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    about = {"instance": Path(name).name, "rows": len(y), "work": work, "solver": solver}
    return about | {
        "seconds": min(times),
        "peak_mb": peak,
        "matrix_mb": S.nbytes / 1e6,
        "gap": gap(),
    }


def mean_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """Each peer's time over ours. A linear kernel is set apart: LIBSVM is very slow on those."""
    peers = table[table["solver"] != "simgood"]
    is_linear = peers["instance"].str.endswith(":linear") & (peers["work"] == "SVM path")
    kinds = np.select([is_linear, peers["rows"] < SMALL_ROWS], ["linear", "small"], "large")
    ratios = peers.assign(kind=kinds).groupby(["work", "solver", "kind"])["times_ours"]
    return ratios.agg(["size", "min", geometric_mean, "max"])


def plot(table: pd.DataFrame) -> bytes:
    """Time against n, with a panel for each work."""
    works = table["work"].unique()
    solvers = dict(zip(table["solver"].unique(), sns.color_palette("colorblind"), strict=False))
    with themed():
        figure, axes = panels(
            -(-len(works) // 3), min(len(works), 3), "Time on each instance, with one thread"
        )
        for ax, work in zip(axes, works, strict=False):
            rows = table[table["work"] == work]
            sns.scatterplot(rows, x="rows", y="seconds", hue="solver", palette=solvers, ax=ax)
            ax.set(title=work, xscale="log", yscale="log")
            ax.set_xlim(table["rows"].min() / 2, table["rows"].max() * 2)
            ax.set_ylim(table["seconds"].min() / 2, table["seconds"].max() * 2)
        for ax in axes[len(works) :]:
            ax.set_visible(False)
        shared_legend(figure, columns=4)
        return render(figure, "png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("figure", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", required=True)
    parser.add_argument("--instances", nargs="*", required=True, help="each is FAMILY-ROWS")
    parser.add_argument("--data", nargs="?", help=f"a folder with {', '.join(PUBLIC)}")
    parser.add_argument("--files", nargs="*", default=[])
    parser.add_argument("--works", nargs="*", help="all of them, unless some are named")
    options = parser.parse_args()
    files = [f"{options.data}/{name}" for name in PUBLIC if options.data] + options.files
    for name in files:
        if not Path(name.removesuffix(":linear")).is_file():
            parser.error(f"there is no file {name}")

    rows = []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for entry in races(options.sizes, options.instances + files):
            if not options.works or entry[1] in options.works:
                rows.append(pool.submit(race, *entry).result())
                print(rows[-1], flush=True)
    table = pd.DataFrame(rows)
    ours = table["seconds"].where(table["solver"] == "simgood")
    table["times_ours"] = table["seconds"] / ours.groupby(
        [table["instance"], table["work"]]
    ).transform("max")
    table.to_csv(options.table, index=False, float_format="%.4g")
    options.figure.write_bytes(plot(table))
    print(mean_ratios(table).to_string(float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
