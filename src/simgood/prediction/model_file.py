"""A model on disk.

The names of these classes and of their attributes are the format. To change one, raise the version
and translate the older files in `load`; tests/formats has a sample of each version.
"""

import os
from functools import partial
from pathlib import Path
from typing import Any, cast

from simgood.core.archive import Format
from simgood.core.errors import InputError
from simgood.learning import model
from simgood.prediction import own_code
from simgood.prediction.predictor import Predictor
from simgood.readers.source import Encoding, Layout, Outline
from simgood.similarities.catalogue import SIMILARITIES
from simgood.similarities.conversions import Conversion, Rescaling
from simgood.similarities.definiteness import Adjustment
from simgood.similarities.fisher import Mixture
from simgood.similarities.scaling import Scaling, SparseScaling
from simgood.similarities.transformed import Transformed
from simgood.similarities.transforms import Transform

MODEL_FILE = "model.npz"
NO_MODEL = "No model was kept: a transformed matrix needs each new row's similarity to itself."
CLASSES = (
    *(Predictor, Encoding, Layout, Outline),
    *(model.Model, model.SideBySide, model.ReferenceMap, model.RawScores, model.Columns),
    *(model.WeightedVote, model.OneAgainstRest),
    *(Conversion, Rescaling, Adjustment, Scaling, SparseScaling, Mixture, Transformed, Transform),
    *(own_code.SavedSimilarity, own_code.SavedTransform),
    *map(type, SIMILARITIES),
)
FORMAT = Format("simgood model", 1, CLASSES)


def model_bytes(predictor: Predictor | str) -> bytes:
    """Where there is no model, the file has the reason."""
    return FORMAT.dumps(predictor, own_code.without_code)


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
    path = Path(folder, MODEL_FILE) if Path(folder).is_dir() else Path(folder)
    if not path.is_file():
        raise InputError(f"there is no model {path}; make one with simgood assess")
    saved: list[Any] = []

    def noted(item: Any) -> Any:
        saved.append(item)
        return item

    predictor = FORMAT.load(path, noted)
    if not isinstance(predictor, Predictor):
        raise InputError(f"{path}: {predictor}")
    if names := list(dict.fromkeys(s.name for s in saved if isinstance(s, own_code.Saved))):
        codes = own_code.codes_for(names, similarity)
        return cast(Predictor, FORMAT.load(path, partial(own_code.with_code, codes=codes)))
    return predictor
