"""The compiled libraries that simgood is installed without, where they have no wheel."""

from importlib.util import find_spec

NO_WHEEL_FOR = {"dtaidistance": "Linux on Arm", "pyopal": "Python 3.14 or later"}


def lacking(similarity: str, library: str) -> str | None:
    """What to tell the user, if the library that this similarity needs is not installed."""
    if find_spec(library):
        return None
    return (
        f"{similarity} needs {library}, which is not installed (it has no wheel for "
        f"{NO_WHEEL_FOR[library]}, where `pip install {library}` builds it with a compiler)"
    )
