"""From the `data` entry of a problem to its data set.

The entry has one of the keys in SOURCES. Under example, generator and builtin it names a function
of that key's module, which needs no other entry. Its remaining keys are the function's options.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from inspect import isfunction, signature
from types import ModuleType
from typing import Annotated, Any, get_args, get_origin

from numpy.random import Generator

from simgood.core.errors import InputError
from simgood.core.options import (
    Options,
    Schema,
    defaults_of,
    listed,
    lists_in,
    open_schema_of,
    schema_of,
)
from simgood.core.user_code import UserCode, is_user_code
from simgood.similarities.transforms import transforms_in
from simgood.study.datasets.dataset import Dataset
from simgood.study.datasets.own import from_own_generator

SOURCES = {
    "example": "simgood.study.datasets.examples",
    "generator": "simgood.study.datasets.generators",
    "builtin": "simgood.study.datasets.builtin",
    "file": "simgood.study.datasets.files",
    "points": "simgood.study.datasets.inline",
    "matrix": "simgood.study.datasets.inline",
}
NAMED = ("example", "generator", "builtin")  # under the other keys stands the data itself
VARIATIONS = schema_of(Dataset.varied, skip=1)["properties"]
OWN_KIND = {"kind": {"enum": ["features", "sequences", "series"], "default": "features"}}


def functions_of(key: str) -> dict[str, Callable[..., Dataset]]:
    """The public functions of that key's module that give a data set."""
    return {
        name: member
        for name, member in vars(import_module(SOURCES[key])).items()
        if isfunction(member) and not name.startswith("_") and _result(member)[0] is Dataset
    }


@dataclass(frozen=True, eq=False)
class DataSource:
    entry: Options

    @cached_property
    def key(self) -> str:
        if is_user_code(self.entry.get("generator")):  # its options may have any name
            return "generator"
        keys = [key for key in SOURCES if key in self.entry]
        if len(keys) != 1:
            raise InputError(
                f"it needs exactly one of the keys {', '.join(SOURCES)}, but its keys are: "
                f"{', '.join(self.entry) or 'none'}"
            )
        return keys[0]

    @cached_property
    def user_code(self) -> UserCode | None:
        is_own = self.key == "generator" and is_user_code(self.entry["generator"])
        return UserCode(self.entry["generator"]) if is_own else None

    @property
    def user_codes(self) -> list[UserCode]:
        """The user's generator, or their transforms of an example."""
        if self.user_code:
            return [self.user_code]
        return [f.user_code for f in transforms_in(self.entry) if f.user_code]

    @cached_property
    def function(self) -> Callable[..., Dataset]:
        known = functions_of(self.key)
        if self.key not in NAMED:
            return known[f"from_{self.key}"]
        name = self.entry[self.key]
        if not isinstance(name, str) or name not in known:
            own = ", or give your own as FILE.py:NAME" if self.key == "generator" else ""
            raise InputError(
                f"there is no {self.key} {name!r}; choose from {', '.join(known)}{own}"
            )
        return known[name]

    @cached_property
    def own_schema(self) -> Schema:
        """The options of its function."""
        if self.user_code:
            return open_schema_of(self.user_code.target, skip=1)
        if self.key == "file":
            return dict(self._module.SCHEMA)
        return schema_of(self.function, skip=1 if self._takes_rng else 0)

    @property
    def schema(self) -> Schema:
        """Every key of the entry. A parameter of the user's function hides ours of that name."""
        shared = VARIATIONS | OWN_KIND if self.user_code else VARIATIONS
        properties = {self.key: {}} | shared | self.own_schema["properties"]
        return self.own_schema | {"properties": properties}

    @property
    def options(self) -> Options:
        return defaults_of(self.schema) | self.entry

    @property
    def kind(self) -> str:
        """What its rows are."""
        if self.user_code:
            return str(self._shared(self.entry).get("kind", "features"))
        return str(self.options.get("kind", _result(self.function)[1]))

    @property
    def sweep(self) -> dict[str, list[Any]]:
        """The options that have a list of values, and whose single value would be no list."""
        properties = self.schema["properties"]

        def decides_jobs(name: str) -> bool:
            is_users = self.user_code and name in self.own_schema["properties"]
            return name in ("kind", "kernel") and not is_users

        return {
            name: values
            for name, values in lists_in(self.entry).items()
            if name != self.key and not decides_jobs(name)
            if properties.get(name, {}).get("type") != "array"
        }

    @property
    def is_noisy(self) -> bool:
        return bool(self._shared(self.entry).get("noise"))

    @property
    def declares_kernel(self) -> bool:
        return self.key not in NAMED and bool(self.entry.get("kernel"))

    @property
    def is_real(self) -> bool:
        """Real features have units, and so are standardised unless the config says otherwise."""
        return self.key in ("builtin", "file")

    @property
    def files(self) -> list[str]:
        """The data files that it reads."""
        if self.key != "file":
            return []
        keys = ["file", *(name for name, form in self._module.READING.items() if form.names_files)]
        return [file for key in keys for file in listed(self.entry.get(key, []))]

    def make(self, rng: Generator, case: Options) -> Dataset:
        """The data set with one value, `case`, for each swept option."""
        entry = self.entry | case
        shared = self._shared(entry)
        options = {name: value for name, value in entry.items() if name not in shared}
        if self.key in NAMED:
            del options[self.key]
        if self.user_code:
            dataset = from_own_generator(self.user_code, rng, options, self.kind)
        elif self._takes_rng:
            dataset = self.function(rng, **options)
        else:
            dataset = self.function(**options)
        return dataset.varied(**{name: shared[name] for name in VARIATIONS if name in shared})

    def _shared(self, entry: Options) -> Options:
        """The keys that any source takes, and that do not go to its function."""
        names = (VARIATIONS | OWN_KIND).keys() - self.own_schema["properties"].keys()
        return {name: value for name, value in entry.items() if name in names}

    @property
    def _module(self) -> ModuleType:
        """Imported by name, so that a job's code is that of its own source alone."""
        return import_module(SOURCES[self.key])

    @property
    def _takes_rng(self) -> bool:
        return "rng" in signature(self.function).parameters


def _result(function: Callable[..., Any]) -> tuple[Any, str]:
    """Its type, and the kind of its rows: `-> Annotated[Dataset, "sequences"]`, or features."""
    returned = signature(function).return_annotation
    if get_origin(returned) is Annotated:
        result, kind = get_args(returned)
        return result, kind
    return returned, "features"
