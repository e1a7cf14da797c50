"""How good is a kernel when used as a similarity measure?

The names in ``__all__`` are the public interface. Every subpackage is internal and may change.
"""

from importlib import import_module

TYPE_CHECKING = False  # as in `typing`, which every job of the workflow would wait to import
if TYPE_CHECKING:
    from simgood.assessment.assess import assess
    from simgood.core.errors import ToleranceWarning
    from simgood.learning.classifier import LandmarkClassifier
    from simgood.pipeline.locations import snakefile
    from simgood.prediction.model_file import load
    from simgood.theory.goodness import best_margin, kernel_goodness, similarity_goodness, svm_path

__version__ = "0.1.0"
__all__ = [
    "LandmarkClassifier",
    "ToleranceWarning",
    "assess",
    "best_margin",
    "kernel_goodness",
    "load",
    "similarity_goodness",
    "snakefile",
    "svm_path",
]

_HOMES = {
    "LandmarkClassifier": "learning.classifier",
    "assess": "assessment.assess",
    "ToleranceWarning": "core.errors",
    "best_margin": "theory.goodness",
    "kernel_goodness": "theory.goodness",
    "load": "prediction.model_file",
    "similarity_goodness": "theory.goodness",
    "snakefile": "pipeline.locations",
    "svm_path": "theory.goodness",
}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that ``import simgood`` stays light."""
    if name not in _HOMES:
        raise AttributeError(f"module 'simgood' has no attribute {name!r}")
    return getattr(import_module(f"simgood.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
