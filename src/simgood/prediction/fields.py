"""The kinds of field that a stored file has. Each writes a value, and reads it back with checks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from jsonschema import Draft202012Validator
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from simgood.core.options import Schema
from simgood.prediction.archive import Archive, Json, NotStorableError

Arrays = list[NDArray[Any]]  # those that are written beside the header
TYPES = {"numbers": "f", "whole numbers": "iu", "text": "U", "values": "biufcUSMmV"}
RANGES: dict[str, Callable[[NDArray[Any]], Any]] = {
    "finite": np.isfinite,
    "finite or missing": lambda values: ~np.isinf(values),
    "finite and at least 0": lambda values: np.isfinite(values) & (values >= 0),
    "finite and above 0": lambda values: np.isfinite(values) & (values > 0),
    "above 0": lambda values: values > 0,
    "anything": lambda values: True,
}


@dataclass(frozen=True)
class Place:
    """Where a field stands in a file, and the length of each axis that has been met so far."""

    archive: Archive
    path: str
    axes: dict[str, int] = field(default_factory=dict)

    def at(self, step: str) -> Self:
        return replace(self, path=self.path + step)

    def apart(self, step: str) -> Self:
        """For one of several items, whose axes need not agree with each other's."""
        return replace(self, path=self.path + step, axes=dict(self.axes))

    def require(self, holds: Any, fault: str) -> None:
        if not holds:
            raise ValueError(f"{self.path} {fault}")


class Field:
    def takes(self, value: Any) -> bool:
        """Whether it can write this value. Only an `Either` asks."""
        return True

    def gave(self, node: Json, place: Place) -> bool:
        """Whether it could have written this node. Only an `Either` asks."""
        return True

    def write(self, value: Any, arrays: Arrays) -> Json:
        raise NotImplementedError

    def read(self, node: Json, place: Place) -> Any:
        raise NotImplementedError


class Plain(Field):
    """JSON as it is, which must keep these rules of JSON Schema."""

    def __init__(self, **rules: Any) -> None:
        self.rules: Schema = rules

    def takes(self, value: Any) -> bool:
        return value is None or isinstance(value, str | int | float)

    def write(self, value: Any, arrays: Arrays) -> Json:
        return value.item() if isinstance(value, np.generic) else value

    def read(self, node: Json, place: Place) -> Any:
        for error in Draft202012Validator(self.rules).iter_errors(node):
            place.require(False, f"is wrong: {error.message[-200:]}")
        place.require(not isinstance(node, int | float) or math.isfinite(node), "is not finite")
        return node


class Length(Plain):
    """A number above 0. That of a huge width may be infinite, which JSON has only as text."""

    def __init__(self) -> None:
        super().__init__(type="number", exclusiveMinimum=0)

    def write(self, value: Any, arrays: Arrays) -> Json:
        return "inf" if value == math.inf else float(value)

    def read(self, node: Json, place: Place) -> Any:
        return math.inf if node in ("inf", math.inf) else super().read(node, place)


class Array(Field):
    """An array of one of the TYPES, in one of the RANGES. Axes of one name have one length."""

    def __init__(self, *axes: str, of: str = "numbers", within: str = "finite") -> None:
        self.axes, self.of, self.within = axes, of, within

    def takes(self, value: Any) -> bool:
        is_plain_array = isinstance(value, np.ndarray) and not value.dtype.hasobject
        return is_plain_array and value.dtype.kind in TYPES[self.of]

    def gave(self, node: Json, place: Place) -> bool:
        is_array = isinstance(node, dict) and "array" in node
        return is_array and self.takes(place.archive.array(node["array"]))

    def write(self, value: Any, arrays: Arrays) -> Json:
        if not self.takes(value):
            raise _not_storable(value)
        arrays.append(value)
        return {"array": len(arrays) - 1}

    def read(self, node: Json, place: Place) -> Any:
        place.require(isinstance(node, dict) and "array" in node, "must be an array")
        array = place.archive.array(node["array"])
        place.require(self.takes(array), f"holds {array.dtype}, and must hold {self.of}")
        self.check(array.shape, array, place)
        return array

    def check(self, shape: tuple[int, ...], values: NDArray[Any], place: Place) -> None:
        wanted = " × ".join(self.axes)
        place.require(len(shape) == len(self.axes), f"has the shape {shape}, and must be {wanted}")
        for axis, length in zip(self.axes, shape, strict=True):
            known = place.axes.setdefault(axis, length)
            place.require(length == known, f"has the shape {shape}, but there are {known} {axis}")
        place.require(np.all(RANGES[self.within](values)), f"must be {self.within}")


class Sparse(Array):
    """A matrix in compressed sparse rows."""

    PARTS = ("data", "indices", "indptr")

    def takes(self, value: Any) -> bool:
        return bool(issparse(value))

    def gave(self, node: Json, place: Place) -> bool:
        return isinstance(node, dict) and "sparse" in node

    def write(self, value: Any, arrays: Arrays) -> Json:
        rows = csr_array(value)
        parts = [ANY.write(getattr(rows, part), arrays) for part in self.PARTS]
        return {"sparse": parts, "shape": [int(length) for length in rows.shape]}

    def read(self, node: Json, place: Place) -> Any:
        data, indices, indptr = (place.archive.array(part["array"]) for part in node["sparse"])
        are_whole = indices.dtype.kind == indptr.dtype.kind == "i"
        place.require(are_whole and data.dtype.kind in TYPES[self.of], "has a wrong type")
        rows = csr_array((data, indices, indptr), shape=tuple(node["shape"]))
        rows.check_format()
        self.check(rows.shape, rows.data, place)
        return rows


class Texts(Array):
    """Strings of any lengths, as UTF-8 end to end, with the byte at which each one ends. An array
    of text would pad them all to the longest."""

    def takes(self, value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1

    def gave(self, node: Json, place: Place) -> bool:
        return isinstance(node, dict) and "utf8" in node

    def write(self, value: Any, arrays: Arrays) -> Json:
        parts = [text.encode(errors="surrogatepass") for text in value]
        whole, ends = np.frombuffer(b"".join(parts), np.uint8), np.cumsum([*map(len, parts)])
        return {"utf8": ANY.write(whole, arrays), "ends": ANY.write(ends, arrays)}

    def read(self, node: Json, place: Place) -> Any:
        whole, ends = (place.archive.array(node[key]["array"]) for key in ("utf8", "ends"))
        are_typed = whole.dtype == np.uint8 and ends.dtype.kind == "i" and whole.ndim == 1
        place.require(are_typed, "has a wrong type")
        self.check(ends.shape, ends, place)
        place.require(
            np.all(np.diff(ends, prepend=0) > 0) and ends[-1] == len(whole), "is cut wrong"
        )
        parts = np.split(whole, ends[:-1])
        return np.array([part.tobytes().decode(errors="surrogatepass") for part in parts], object)


class Many(Field):
    """A list."""

    def __init__(self, item: Field) -> None:
        self.item = item

    def write(self, value: Any, arrays: Arrays) -> Json:
        return [self.item.write(each, arrays) for each in value]

    def read(self, node: Json, place: Place) -> Any:
        place.require(isinstance(node, list), "must be a list")
        return [self.item.read(each, place.apart(f"[{i}]")) for i, each in enumerate(node)]


class Named(Many):
    """An object with the user's names for keys."""

    def write(self, value: Any, arrays: Arrays) -> Json:
        return {name: self.item.write(each, arrays) for name, each in value.items()}

    def read(self, node: Json, place: Place) -> Any:
        place.require(isinstance(node, dict), "must be an object")
        return {name: self.item.read(each, place.apart(f".{name}")) for name, each in node.items()}


class Record(Field):
    """An object with a "type" and fixed keys, which stands for an instance of one of `classes`.

    Each key is the attribute of that name, unless it is given as (attribute, field). So the file
    stays the same when an attribute is renamed. The first class is the one that is read back, and
    none of its code runs in the making. `check` sees what no single field can.
    """

    def __init__(
        self,
        type: str,
        *classes: type,
        check: Callable[[Any, Place], None] | None = None,
        **keys: Field | tuple[str, Field],
    ) -> None:
        self.type, self.classes, self.check = type, classes, check
        self.keys = {key: it if isinstance(it, tuple) else (key, it) for key, it in keys.items()}

    def takes(self, value: Any) -> bool:
        return type(value) in self.classes

    def gave(self, node: Json, place: Place) -> bool:
        return isinstance(node, dict) and node.get("type") == self.type

    def write(self, value: Any, arrays: Arrays) -> Json:
        node = {"type": self.type}
        for key, (attribute, own) in self.keys.items():
            node[key] = own.write(getattr(value, attribute, None), arrays)
        return node

    def read(self, node: Json, place: Place) -> Any:
        place.require(self.gave(node, place), f"must be of the type {self.type}")
        unknown = node.keys() - self.keys.keys() - {"type"}
        place.require(not unknown, f"has unknown keys: {', '.join(unknown)}")
        made: Any = object.__new__(self.classes[0])
        for key, (attribute, own) in self.keys.items():
            object.__setattr__(made, attribute, own.read(node.get(key), place.at(f".{key}")))
        if self.check:
            self.check(made, place)
        return made


class Either(Field):
    """The first of several fields that fits."""

    def __init__(self, *choices: Field) -> None:
        self.choices = list(choices)

    def write(self, value: Any, arrays: Arrays) -> Json:
        for choice in self.choices:
            if choice.takes(value):
                return choice.write(value, arrays)
        raise _not_storable(value)

    def read(self, node: Json, place: Place) -> Any:
        fitting = [choice for choice in self.choices if choice.gave(node, place)]
        place.require(fitting, "has a wrong type")
        return fitting[0].read(node, place)


class AnyValue(Field):
    """One that no schema describes, such as an option of the user's own code."""

    def write(self, value: Any, arrays: Arrays) -> Json:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if isinstance(value, list):
            return [self.write(each, arrays) for each in value]
        if isinstance(value, tuple):
            return {"tuple": self.write(list(value), arrays)}
        if isinstance(value, dict):
            return {"dict": self.write([list(pair) for pair in value.items()], arrays)}
        return Either(Plain(), ANY_SPARSE, Array(of="values")).write(value, arrays)

    def read(self, node: Json, place: Place) -> Any:
        match node:
            case list():
                return [self.read(each, place) for each in node]
            case {"float": text}:
                return float(text)
            case {"tuple": parts}:
                return tuple(self.read(parts, place))
            case {"dict": pairs}:
                return dict(self.read(pairs, place))
            case {"array": number}:
                return place.archive.array(number)
            case {"sparse": _}:
                return ANY_SPARSE.read(node, place.apart(""))
        return node


ANY = AnyValue()
ANY_SPARSE = Sparse("own rows", "own columns", of="values", within="anything")


def or_null(*choices: Field) -> Field:
    return Either(*choices, Plain(type="null"))


def _not_storable(value: Any) -> NotStorableError:
    return NotStorableError(f"it holds a {type(value).__name__}, which only a pickle could store")
