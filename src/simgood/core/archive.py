"""A tree of objects as an npz file, which is never a pickle.

The member header.json describes the tree, and each array is a member of its own. An object is
stored as its class's name and its attributes, and only the classes that the caller lists are ever
made again. None of their code runs in the making.
"""

import io
import json
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from simgood.core.errors import InputError


class NotStorableError(InputError):
    pass


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    classes: Iterable[type]

    def dumps(self, tree: Any, stand_in: Callable[[Any], Any]) -> bytes:
        """Each object is first given to `stand_in`, which may put another in its place."""
        arrays: list[Any] = []
        header = {
            "kind": self.name,
            "format": self.version,
            "tree": self._node(tree, arrays, stand_in),
        }
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            with archive.open("header.json", "w") as member:
                member.write(json.dumps(header).encode())
            for number, array in enumerate(arrays):
                with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)
        return buffer.getvalue()

    def load(self, path: Path, revive: Callable[[Any], Any]) -> Any:
        """Each object is then given to `revive`, which may put another in its place."""
        try:
            with zipfile.ZipFile(path) as archive:
                header = json.loads(archive.read("header.json"))
                if header["kind"] != self.name:
                    raise InputError(f"{path} is no {self.name}")
                if header["format"] > self.version:
                    raise InputError(
                        f"{path} has format {header['format']}, and this simgood reads up to "
                        f"{self.version}; upgrade simgood"
                    )
                return self._item(header["tree"], archive, revive)
        except (InputError, MemoryError, FileNotFoundError):
            raise
        except Exception as error:  # zipfile, zlib, json and NumPy each report damage their own way
            raise InputError(f"{path} is damaged, or is no {self.name} ({error})") from error

    def _node(self, item: Any, arrays: list[Any], stand_in: Callable[[Any], Any]) -> Any:
        def node(part: Any) -> Any:
            return self._node(part, arrays, stand_in)

        if isinstance(item, np.generic):
            return item.item()
        if item is None or isinstance(item, bool | int | float | str):
            return item
        if isinstance(item, list):
            return list(map(node, item))
        if isinstance(item, tuple):
            return {"tuple": list(map(node, item))}
        if isinstance(item, dict):
            return {"dict": [[node(key), node(value)] for key, value in item.items()]}
        if issparse(item):
            rows = csr_array(item)
            return {"sparse": node([rows.data, rows.indices, rows.indptr, rows.shape])}
        if isinstance(item, np.ndarray) and not item.dtype.hasobject:
            arrays.append(item)
            return {"array": len(arrays) - 1}
        if type(item := stand_in(item)) not in self.classes:
            raise NotStorableError(
                f"it holds a {type(item).__name__}, which only a pickle could store"
            )
        state = {name: node(value) for name, value in vars(item).items()}
        return {"class": type(item).__name__, "state": state}

    def _item(self, node: Any, archive: zipfile.ZipFile, revive: Callable[[Any], Any]) -> Any:
        def item(part: Any) -> Any:
            return self._item(part, archive, revive)

        match node:
            case list():
                return list(map(item, node))
            case {"tuple": parts}:
                return tuple(map(item, parts))
            case {"dict": pairs}:
                return dict(map(item, pairs))
            case {"sparse": parts}:
                *stored, shape = item(parts)
                (rows := csr_array(tuple(stored), shape=shape)).check_format()
                return rows
            case {"array": number}:
                with archive.open(f"{number}.npy") as member:
                    return np.lib.format.read_array(member, allow_pickle=False)
            case {"class": name, "state": state}:
                made: Any = object.__new__({cls.__name__: cls for cls in self.classes}[name])
                vars(made).update({key: item(value) for key, value in state.items()})
                return revive(made)
        return node
