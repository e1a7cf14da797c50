"""From the `similarity` argument of `assess` to the similarities that are tried on each input."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simgood.core.errors import InputError
from simgood.core.options import Options, combinations, identity, lists_in
from simgood.core.validation import checked_options
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import Choice, find_similarity, is_own, similarities_for
from simgood.similarities.transformed import with_transform

Wanted = Choice | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Family:
    """One similarity, at each of the settings to choose among."""

    name: str
    members: list[Similarity]
    asked_for: bool
    said_to_be_kernel: bool = False  # by the user


def parse_choices(wanted: Wanted | Sequence[Wanted] | None) -> list[tuple[Choice, Options]]:
    """Each similarity that was asked for, with the options that were given for it."""
    is_single = isinstance(wanted, str | Mapping) or callable(wanted)
    entries: list[Any] = [wanted] if is_single else list(wanted or ())  # type: ignore[arg-type]
    choices = []
    for entry in entries:
        options = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
        choice = options.pop("name", None)
        if not (isinstance(choice, str) or callable(choice)):
            raise InputError(
                "a similarity is a name, a function, a class, or a mapping with one of those under "
                f"'name' and its options, and not {entry!r}"
            )
        is_repeat = not is_own(choice) and (choice, options) in choices
        if not is_repeat:
            choices.append((choice, options))
    return choices


def check_names(choices: list[tuple[Choice, Options]], kinds: list[str]) -> None:
    """Each name must suit at least one of the inputs."""
    known = dict.fromkeys(name for kind in kinds for name in similarities_for(kind))
    for choice, _ in choices:
        if not is_own(choice) and choice not in known:
            offer = f"choose from {', '.join(known)}, or give FILE.py:NAME"
            if set(kinds) == {"similarity"}:
                offer = "a matrix is one already"
            raise InputError(f"there is no similarity {choice!r} for this kind of data; {offer}")


def families(kind: str, choices: list[tuple[Choice, Options]]) -> Iterator[Family]:
    """Those of the choices that take this kind of rows; with no choices, the usual ones."""
    for name, similarity in similarities_for(kind).items():
        if not choices and not similarity.on_request:
            yield Family(name, _members(similarity, {}), asked_for=False)
        for options in (options for choice, options in choices if choice == name):
            yield _asked_for(similarity, options)
    for choice, options in choices:
        if is_own(choice):
            similarity = find_similarity(kind, choice)
            is_plain = with_transform(similarity, options) is similarity
            yield _asked_for(similarity, {"kernel": similarity.kernel and is_plain} | options)


def _asked_for(similarity: Similarity, entry: Options) -> Family:
    options = {name: value for name, value in entry.items() if name != "kernel"}
    members = _members(with_transform(similarity, options), options)
    return Family(similarity.name, members, True, said_to_be_kernel=bool(entry.get("kernel")))


def _members(similarity: Similarity, given: Options) -> list[Similarity]:
    """Its usual settings, with the given options in their place. A list gives the values to try."""
    standardized = {"standardize": True} if similarity.wants_standardized else {}
    settings = {}
    for usual in similarity.settings:
        options = standardized | usual | given
        options = checked_options(options, similarity.schema, similarity.name, lists_in(options))
        for values in combinations(lists_in(options)):
            settings[identity(options | values)] = options | values
    return [similarity.having(options) for options in settings.values()]
