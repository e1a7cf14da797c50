"""One checked entry of a problem's `similarities`."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

from simgood.core.options import Options, lists_in
from simgood.core.user_code import UserCode, is_user_code
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import find_similarity
from simgood.similarities.transformed import Transformed, with_transform
from simgood.similarities.transforms import Transform, transforms_in
from simgood.study.datasets.catalogue import DataSource

LONGEST_LABEL = 100


@dataclass(frozen=True, eq=False)
class SimilarityEntry:
    entry: Options
    source: DataSource

    @cached_property
    def similarity(self) -> Similarity:
        return with_transform(find_similarity(self.source.kind, self.entry["name"]), self.entry)

    @property
    def transforms(self) -> list[Transform]:
        return transforms_in(self.entry) if isinstance(self.similarity, Transformed) else []

    @property
    def given(self) -> Options:
        return {key: value for key, value in self.entry.items() if key not in ("name", "kernel")}

    @property
    def in_full(self) -> Options:
        """Its name and options, with the workflow's default for `standardize`."""
        standardize = self.source.is_real and self.similarity.wants_standardized
        usual = {"standardize": True} if standardize else {}
        return usual | {"name": self.entry["name"]} | self.given

    @property
    def sweep(self) -> dict[str, list[Any]]:
        return lists_in(self.given)

    @property
    def is_kernel(self) -> bool:
        """As the entry says; or else by the similarity's definition, or the data's word."""
        if "kernel" in self.entry:
            return bool(self.entry["kernel"])
        if self.transforms:
            return all(transform.slope for transform in self.transforms)
        return self.similarity.kernel or self.source.declares_kernel

    @property
    def user_codes(self) -> list[UserCode]:
        codes = [transform.user_code for transform in self.transforms if transform.user_code]
        return [UserCode(self.entry["name"]), *codes] if is_user_code(self.entry["name"]) else codes

    @property
    def label(self) -> str:
        """Its name in files and tables, such as gaussian_width-0.5 or mine.laplace_width-swept.

        Whatever cannot stand in a file's name is replaced, and a hash keeps such labels apart.
        """
        place, _, name = str(self.entry["name"]).rpartition(":")
        if place:
            name = f"{PurePath(place).name.removesuffix('.py')}.{name}"
        for key, value in sorted(self.given.items()):
            text = "swept" if key in self.sweep else str(value)
            name += "_" + f"{key}-{text}".lower().replace("_", ".")
        safe = re.sub(r"[^\w.+-]+", ".", name)[:LONGEST_LABEL].lstrip(".-")
        if safe == name:
            return name
        return f"{safe}.{hashlib.sha256(name.encode()).hexdigest()[:6]}"
