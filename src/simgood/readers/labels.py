"""The label, group and weight of each row, wherever the user keeps them."""

from dataclasses import replace

from simgood.core.errors import InputError
from simgood.readers.build.rosters import agreed, roster_of, together
from simgood.readers.decide.joins import match
from simgood.readers.decide.other_tasks import check_no_pairs, check_one_label_each
from simgood.readers.decide.side_files import check_fit, label_layout, starts_with_a_title
from simgood.readers.decide.unlabelled import completed
from simgood.readers.source import Request, Roles, Roster, Source
from simgood.readers.table import Table


def gather_roles(
    sources: list[Source], request: Request, test_labels: Table | None, apart: dict[str, Table]
) -> tuple[Roles, list[str]]:
    """For aligned sources. `apart` has any groups and weights that are no column of the input."""
    parts = [agreed(list(same)) for same in zip(*(s.rosters for s in sources), strict=True)]
    if request.labels is not None:
        check_fit(request.labels, sources[0], has_test_labels=test_labels is not None)
    if test_labels is None:
        labelled = [(together(parts), request.labels)]
    else:
        labelled = [(parts[0], request.labels), (parts[1], test_labels)]
    rosters, notes = [], []
    for roster, table in labelled:
        if table is not None:
            found, said = _joined(roster, table, request, "label")
            roster = replace(roster, roles=roster.roles | found)
            notes += said
        rosters.append(roster)

    whole = together(rosters)
    if "label" not in whole.roles and ("label" in parts[0].roles or request.labels):
        raise InputError(f"{parts[-1].name} has no labels; give them with --test-labels")
    if "label" not in whole.roles:
        raise InputError(sources[0].doubt)
    if absent := [role for role in request.roles if role not in whole.roles]:
        raise InputError(
            f"there is no column {request.roles[absent[0]]!r} for the {absent[0]}s, in the data or "
            "the labels, of all the rows"
        )
    roles = dict(whole.roles)
    for role, table in apart.items():
        found, said = _joined(whole, table, Request(roles={"label": -1}), role)
        roles[role] = found["label"]
        notes.append(said[-1])
    return roles, notes


def _joined(rows: Roster, table: Table, request: Request, what: str) -> tuple[Roles, list[str]]:
    """The roles that a table of labels has for these rows. The last note says how they match."""
    if what == "label":
        check_no_pairs(table, rows, request)
    layout, rows = label_layout(table, rows, request)
    offered = roster_of(table, layout)
    notes = [*table.notes, *layout.notes]
    if starts_with_a_title(table, rows):
        offered = Roster(table.name, rows.size, roles=offered.roles_at(range(1, len(table))))
        notes.append(f"{table.name}: the first line was taken for the header of pandas or R.")
    if what == "label":
        check_one_label_each(table, layout, rows)
        offered = completed(offered, table, rows, request.options.skip_unlabelled)
    places, note = match(rows, offered, what)
    return offered.roles_at(places), [*notes, note]
