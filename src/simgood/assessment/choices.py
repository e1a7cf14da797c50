"""From the `similarity` argument of `assess` to the similarities that are tried on each input."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simgood.core.errors import InputError
from simgood.core.options import Options, combinations, identity, lists_in
from simgood.core.types import Rows
from simgood.core.validation import checked_options
from simgood.similarities.base import Similarity
from simgood.similarities.catalogue import Choice, find_similarity, is_own, similarities_for
from simgood.similarities.transformed import with_transform

Wanted = Choice | Mapping[str, Any]


@dataclass(frozen=True)
class Requested:
    """A similarity that was asked for, with the options and the title that were given for it."""

    choice: Choice
    options: Options
    title: str | None = None


@dataclass(frozen=True, eq=False)
class Family:
    """One similarity, at each of the settings to choose among."""

    name: str
    members: list[Similarity]
    requests: list[Requested]  # none if it is one of the usual ones
    said_to_be_kernel: bool = False  # by the user


def parse_choices(wanted: Wanted | Sequence[Wanted] | None) -> list[Requested]:
    """A mapping with the key "name" is one similarity. Any other gives titles to several."""
    is_single = isinstance(wanted, str | Mapping) or callable(wanted)
    entries: list[Any] = [wanted] if is_single else list(wanted or ())  # type: ignore[arg-type]
    requests: list[Requested] = []
    for entry in entries:
        if isinstance(entry, Mapping) and entry and "name" not in entry:
            requests += [replace(_request(each), title=str(title)) for title, each in entry.items()]
        elif is_own((request := _request(entry)).choice) or request not in requests:
            requests.append(request)
    return requests


def _request(entry: Any) -> Requested:
    options = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
    choice = options.pop("name", None)
    if not (isinstance(choice, str) or callable(choice)):
        raise InputError(
            "a similarity is a name, a function, a class, or a mapping with one of those under "
            f"'name' and its options, and not {entry!r}"
        )
    return Requested(choice, options)


def check_names(requests: list[Requested], kinds: list[str]) -> None:
    """Each must suit at least one of the inputs."""
    known = dict.fromkeys(name for kind in kinds for name in similarities_for(kind))
    for choice in (request.choice for request in requests):
        if is_own(choice) and set(kinds) <= {"similarity", "distance"}:
            raise InputError("the data is a matrix; a function needs features, sequences or series")
        if not is_own(choice) and choice not in known:
            offer = f"choose from {', '.join(known)}, or give FILE.py:NAME"
            if set(kinds) == {"similarity"}:
                offer = "a matrix is one already"
            raise InputError(f"there is no similarity {choice!r} for this kind of data; {offer}")


def usual_families(kind: str, rows: Rows, standardize: bool) -> Iterator[Family]:
    for name, similarity in similarities_for(kind).items():
        if similarity.is_usual_for(rows):
            yield Family(name, _members(similarity, {}, standardize), requests=[])


def requested_families(kind: str, requests: list[Requested], standardize: bool) -> Iterator[Family]:
    """Those that take this kind of rows."""
    for request in requests:
        takes_own = is_own(request.choice) and kind not in ("similarity", "distance")
        if not takes_own and request.choice not in list(similarities_for(kind)):
            continue
        plain = find_similarity(kind, request.choice)
        if takes_own and request.title:
            plain.name = request.title
        options = {name: value for name, value in request.options.items() if name != "kernel"}
        similarity = with_transform(plain, options)
        declares_kernel = takes_own and similarity is plain and plain.kernel
        yield Family(
            request.title or similarity.name,
            _members(similarity, options, standardize),
            [request],
            said_to_be_kernel=bool(request.options.get("kernel", declares_kernel)),
        )


def _members(similarity: Similarity, given: Options, standardize: bool) -> list[Similarity]:
    """Its usual settings, with the given options in their place. A list gives the values to try."""
    standardized = {"standardize": standardize} if similarity.wants_standardized else {}
    settings = {}
    for usual in similarity.settings:
        options = standardized | usual | given
        options = checked_options(options, similarity.schema, similarity.name, lists_in(options))
        for values in combinations(lists_in(options)):
            settings[identity(options | values)] = options | values
    return [similarity.having(options) for options in settings.values()]
