"""The option `similarity` of `assess`, taken apart, and the settings that each entry asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simgood.core.errors import InputError
from simgood.core.options import Options, combinations, identity, lists_in
from simgood.core.types import MATRIX_KINDS
from simgood.core.validation import checked_options
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import Choice, is_own, similarities_for

Wanted = Choice | Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    """A similarity that the user named, with the options and the title that were given for it."""

    choice: Choice
    options: Options
    title: str | None = None

    def suits(self, kind: str) -> bool:
        if is_own(self.choice):
            return kind not in MATRIX_KINDS
        return self.choice in similarities_for(kind)


def entries_of(wanted: Any) -> list[Entry]:
    """A mapping with the key "name" is one similarity. Any other gives titles to several."""
    is_single = isinstance(wanted, str | Mapping) or callable(wanted)
    entries: list[Entry] = []
    for each in [wanted] if is_single else list(wanted or ()):
        if isinstance(each, Mapping) and each and "name" not in each:
            entries += [_entry(titled, str(title)) for title, titled in each.items()]
            continue
        entry = _entry(each)
        if is_own(entry.choice) or entry not in entries:
            entries.append(entry)
    return entries


def _entry(given: Any, title: str | None = None) -> Entry:
    options = dict(given) if isinstance(given, Mapping) else {"name": given}
    choice = options.pop("name", None)
    if not (isinstance(choice, str) or callable(choice)):
        raise InputError(
            "a similarity is a name, a function, a class, or a mapping with one of those under "
            f"'name' and its options, and not {given!r}"
        )
    return Entry(choice, options, title)


def check_suited(entry: Entry, kinds: Sequence[str]) -> None:
    """To at least one of the inputs."""
    if any(map(entry.suits, kinds)):
        return
    if is_own(entry.choice):
        raise InputError("the data is a matrix; a function needs the objects themselves")
    known = dict.fromkeys(name for kind in kinds for name in similarities_for(kind))
    offer = f"choose from {', '.join(known)}, or give FILE.py:NAME"
    if set(kinds) == {"similarity"}:
        offer = "a matrix is one already"
    raise InputError(f"there is no similarity {entry.choice!r} for this kind of data; {offer}")


def at_each_setting(
    similarity: Similarity, usual_settings: Sequence[Options], given: Options, standardize: bool
) -> list[Similarity]:
    """The usual settings, with the given options in their place. A list gives the values to try."""
    standardized = {"standardize": standardize} if similarity.wants_standardized else {}
    settings = {}
    for usual in usual_settings:
        options = standardized | usual | given
        options = checked_options(options, similarity.schema, similarity.name, lists_in(options))
        for values in combinations(lists_in(options)):
            settings[identity(options | values)] = options | values
    return [similarity.having(options) for options in settings.values()]
