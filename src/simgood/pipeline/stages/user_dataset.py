"""Make a problem's data set from the user's files, with the readers of `simgood assess`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.data.dataset import Dataset
from simgood.data.sample import read_sample
from simgood.data.source import MATRIX_KINDS
from simgood.pipeline import store
from simgood.similarities.definiteness import NEAREST_KERNEL, as_kernel, entry_error
from simgood.similarities.precomputed import with_serials


def run(inputs: list[Path], outputs: list[Path], problem: str, data: dict[str, Any]) -> None:
    variation = {key: data.pop(key) for key in ("noise", "positive_mass") if key in data}
    file, kernel = data.pop("file"), data.pop("kernel", False)
    sample = read_sample(file, **({"kind": "features"} | data))
    print(*sample.notes, sep="\n", file=sys.stderr)
    (view,) = sample.views
    rows = view.values
    if kernel:
        scale = max(np.abs(rows).max(), 1)
        scaled = rows / scale
        if (K := as_kernel(scaled, entry_error(rows) / scale)) is None:
            raise InputError(
                f"{file} is asymmetric or indefinite, so it is no kernel; remove kernel: true"
            )
        if K is not scaled:
            print(NEAREST_KERNEL.format(name=file), file=sys.stderr)
        rows = K
    if view.kind in MATRIX_KINDS:
        rows = with_serials(rows, np.arange(len(rows)))
    dataset = Dataset(rows, Distribution.of(sample.y, sample.p, view.objects), kind=view.kind)
    record = dataset.varied(**variation).record({}) | {"ids": np.array(sample.ids)[sample.origin]}
    store.save(outputs[0], "datasets", problem, "", [[record]])
