"""A model on disk. `schema.py` has the format, and tests/formats a sample of each version."""

import os
from pathlib import Path
from typing import Any

from simgood.core.errors import InputError
from simgood.core.files import UNFINISHED
from simgood.prediction import format_1
from simgood.prediction.archive import archive_bytes, opened
from simgood.prediction.fields import Arrays, Either, Place
from simgood.prediction.own_code import with_code, without_code
from simgood.prediction.predictor import Predictor
from simgood.prediction.schema import MODEL, TEXT

MODEL_FILE = "model.npz"
KIND, FORMAT = "simgood model", 2
MODEL_OR_REASON = Either(MODEL, TEXT)


def model_bytes(model: Predictor | str) -> bytes:
    """Where there is no model, the file has the reason."""
    if isinstance(model, Predictor):
        model = without_code(model)
    arrays: Arrays = []
    header = {"kind": KIND, "format": FORMAT, "model": MODEL_OR_REASON.write(model, arrays)}
    return archive_bytes(header, arrays)


def load(folder: str | os.PathLike[str], similarity: Any = None) -> Predictor:
    """Load the model that an assessment saved. No code in the file is ever run.

    Parameters
    ----------
    folder : str or path
        The folder of an assessment, or its file model.npz.
    similarity : str, function, class, list of these, dict, or None, default None
        If the winner is your own code, that code again, in any form that `assess` takes. Several
        go in a list, or in a dictionary by name. It must give the values that it gave then.

    Returns
    -------
    Predictor
        The same model as the assessment's `model`.

    Raises
    ------
    ValueError
        If there is no model, if it is damaged or of a newer format, or if it needs your code.

    Examples
    --------
    >>> import tempfile
    >>> import simgood
    >>> words = ["abab", "abba", "baab", "aabb", "cdcd", "cddc", "dccd", "ccdd"]
    >>> result = simgood.assess(words, list("xxxxyyyy"), similarity="edit", repeats=1, jobs=1)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     result.save(folder)
    ...     simgood.load(folder).predict(["abaa", "cccd"]).tolist()
    ['x', 'y']
    """
    if Path(folder, UNFINISHED).exists():
        raise InputError(
            f"{folder} was left half written, so its model may not be that of its tables; assess "
            "again"
        )
    path = Path(folder, MODEL_FILE) if Path(folder).is_dir() else Path(folder)
    if not path.is_file():
        raise InputError(f"there is no model {path}; make one with simgood assess")
    with opened(path, KIND, FORMAT) as archive:
        if archive.header["format"] == 1:
            node = format_1.translated(archive.header["tree"])
        else:
            node = archive.header["model"]
        model = MODEL_OR_REASON.read(node, Place(archive, "model"))
    if not isinstance(model, Predictor):
        raise InputError(f"{path}: {model}")
    return with_code(model, similarity)
