"""One input or several, each under its name, with its test rows."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from simgood.core.errors import InputError


def named_inputs(data: Any) -> dict[str, Any]:
    """One input or several, each under its name: a file's stem, or a dictionary's key."""
    if isinstance(data, Mapping):
        if not data:
            raise InputError("there is no data to read")
        return {str(name): item for name, item in data.items()}
    if isinstance(data, str | os.PathLike):
        data = [Path(data)]
    if not (isinstance(data, list | tuple) and any(map(_is_path, data[:20]))):
        return {"data": data}
    stems = [Path(re.sub(r"\.(gz|bz2|xz)$", "", Path(path).name)).stem for path in data]
    named = zip(stems, data, strict=True)
    return {stem if stems.count(stem) == 1 else str(path): path for stem, path in named}


def _is_path(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.isfile(item))  # noqa: PTH113


def tests_for(test: Any, items: dict[str, Any]) -> dict[str, Any]:
    if test is None:
        return dict.fromkeys(items)
    tests = named_inputs(test)
    if len(tests) != len(items) or (isinstance(test, Mapping) and tests.keys() != items.keys()):
        raise InputError(f"the test data must be one for each of: {', '.join(items)}")
    if isinstance(test, Mapping):
        return tests
    files = list(tests.values())
    return by_file_name(files, items) or dict(zip(items, files, strict=True))


def by_file_name(files: list[Any], names: Collection[str]) -> dict[str, Any] | None:
    """Each file under the one input with which it shares a word that no other input has; or None
    if that is not clear. Folders count where the inputs' files differ in nothing else."""
    counts = Counter(word for name in names for word in _words(name))
    has_folders = any(os.sep in name for name in names)
    found = {}
    for file in files:
        if not isinstance(file, str | os.PathLike):
            return None
        words = _words(Path(file).stem)
        if has_folders:
            words = _words(os.fspath(file))
        named = [name for name in names if any(counts[w] == 1 for w in words & _words(name))]
        if len(named) != 1 or named[0] in found:
            return None
        found[named[0]] = file
    return found


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))
