"""Matching the rows of two inputs: by ID if both have IDs, and otherwise by position."""

from collections import Counter

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import are_distinct, counts_up, has_names, places_of, same_number, some
from simgood.readers.decide.rules import first_answer
from simgood.readers.source import Roster

Match = tuple[list[int], str]  # the place among the offered rows of each wanted one, and the note


def match(wanted: Roster, offered: Roster, what: str) -> Match:
    return first_answer((by_id, by_index), wanted, offered) or by_position(wanted, offered, what)


def by_id(wanted: Roster, offered: Roster) -> Match | None:
    if not wanted.ids or not offered.ids:
        return None
    note = f"{offered.name}: {wanted.size} of {offered.size} rows were joined by ID."
    return _places(wanted.ids, offered.ids, wanted.name, offered.name), note


def by_index(wanted: Roster, offered: Roster) -> Match | None:
    if not (wanted.index and offered.index and same_index(wanted, offered.index)):
        return None
    note = f"{offered.name}: the rows were joined by their pandas index."
    if counts_up(wanted.index) != counts_up(offered.index):
        note = (
            f"{WARNING}{note} One index is only 0, 1, 2, …, as it is after reset_index; to "
            "match by position, give the labels with .to_numpy()."
        )
    return _places(wanted.index, offered.index, wanted.name, offered.name), note


def by_position(wanted: Roster, offered: Roster, what: str) -> Match:
    for unordered, other in [(wanted, offered), (offered, wanted)]:
        if not unordered.ordered:
            raise InputError(
                f"{unordered.name} is a list of pairs, in no order; give {other.name} with IDs"
            )
    if wanted.size != offered.size:
        raise InputError(
            f"{offered.name}: there are {offered.size} {what}s, but {wanted.name} has "
            f"{wanted.size} rows; give one for each row, or the same IDs in both"
        )
    note = f"{offered.name}: the rows were matched by position, as there are no IDs to join on."
    if has_names(offered.ids):
        note = (
            f"{WARNING}the IDs in {offered.name} were ignored, and rows were matched by position, "
            f"because {wanted.name} has no IDs. If the orders differ, give those IDs with --ids."
        )
    return list(range(wanted.size)), note


def in_order_of(lead: Roster, other: Roster) -> Match:
    """`match` for two inputs, of which the lead has IDs if either has."""
    places, note = match(lead, other, "row")
    if has_names(lead.ids) and not other.ids and not same_index(lead, other.index):
        note = (
            f"{WARNING}{other.name} has no IDs, so its rows were taken to be in the order of "
            f"{lead.name}. If they are not, all that follows is wrong for it."
        )
    return places, note


def same_index(roster: Roster, index: list[str] | None) -> bool:
    return bool(roster.index and index and sorted(roster.index) == sorted(index))


def unmatched(wanted: list[str], offered: list[str]) -> list[str]:
    where = _where(wanted, offered)
    return [key for key in wanted if key not in where]


def _places(wanted: list[str], offered: list[str], wanted_by: str, offered_by: str) -> list[int]:
    if wanted == offered:
        return list(range(len(wanted)))
    needed = set(wanted)
    for name, ids in [(wanted_by, wanted), (offered_by, offered)]:
        if twice := [key for key, count in Counter(ids).items() if count > 1 and key in needed]:
            raise InputError(f"{name} has the ID {twice[0]!r} twice; make its IDs unique")
    where = _where(wanted, offered)
    if absent := [key for key in wanted if key not in where]:
        remedy = "add them, or remove those rows"
        if len(absent) > 0.9 * len(wanted):
            remedy = (
                "every file must be about the same rows. If each holds other rows, such as one "
                "class, join them into one file with labels"
            )
        raise InputError(
            f"{offered_by} lacks {len(absent)} of the IDs in {wanted_by}: {some(absent)}; {remedy}"
        )
    return [where[key] for key in wanted]


def _where(wanted: list[str], offered: list[str]) -> dict[str, int]:
    """The place of each offered ID. If need be, numbers are spelled as the wanted ones are, unless
    two IDs would then be one."""
    where = places_of(offered)
    if where.keys() >= set(wanted):
        return where
    loose = {same_number(key): index for key, index in where.items()}
    if len(loose) < len(where) or not are_distinct(list(map(same_number, wanted))):
        return where
    return {key: loose[same_number(key)] for key in wanted if same_number(key) in loose}
