"""What the standings say, in a few sentences."""

from collections.abc import Iterator

from simgood.assessment.leaderboard.standings import Standings
from simgood.assessment.report.measures import p_equals
from simgood.assessment.report.verdict import in_words
from simgood.learning.intervals import ALPHA

NO_RIVALS = (
    "No two candidates meet on more than one data set, so there is nothing to compare across them. "
    "Candidates are matched by name; to name the inputs alike, write files: {NAME: FILE}."
)


def has_rivals(standings: Standings) -> bool:
    return bool((standings.pairs["data_sets"] > 1).any())


def headline(standings: Standings) -> str:
    leader, count = standings.leader, len(standings.errors)
    if not has_rivals(standings):
        return "These data sets share too few candidates to be ranked together"
    if level := standings.level_with_leader:
        return f"{in_words([leader, *level], 3)} share the lead across {count} data sets"
    if beaten := standings.beaten_by(leader):
        rivals = len(standings.ranks) - 1
        return (
            f"{leader} leads across {count} data sets, and beats {len(beaten)} of {rivals} rivals"
        )
    return f"{leader} leads across {count} data sets, but is not shown to beat any rival"


def answer(standings: Standings) -> Iterator[str]:
    if not has_rivals(standings):
        yield NO_RIVALS
        return
    leader, ranks, count = standings.leader, standings.ranks, len(standings.errors)
    own = ranks.set_index("similarity").loc[leader]
    leads = "leads"
    if level := standings.level_with_leader:
        leads = f"shares the lead with {in_words(level, 3)}"
    yield (
        f"Across {count} data sets, {leader} {leads}, at a mean rank of {own['mean_rank']:.2f} "
        f"among {len(ranks)} candidates. It has the least error on {own['firsts']:.0f}."
    )
    yield from _real_differences(standings)
    if (p_value := standings.friedman) is not None:
        verb = "do differ" if p_value < ALPHA else "are not shown to differ"
        yield (
            f"As a group, the {standings.everywhere.shape[1]} candidates that every data set has "
            f"{verb} (Friedman's test, {p_equals(p_value)})."
        )
    if len(partial := ranks[ranks["data_sets"] < count]):
        listed = [f"{row.similarity} on {row.data_sets}" for row in partial.itertuples()]
        yield (
            f"Some candidates ran on fewer data sets: {in_words(listed, 6)}. Each is judged only "
            "where it ran, and cannot lead if that is under half of them."
        )


def _real_differences(standings: Standings) -> Iterator[str]:
    leader, beaten = standings.leader, standings.beaten_by(standings.leader)
    others = [name for name in standings.errors.columns if name not in (leader, *beaten)]
    if beaten and not others:
        yield "It beats every other candidate, by more than luck would explain."
    elif beaten:
        yield (
            f"It beats {in_words(beaten, 6)} by more than luck would explain, and is not shown to "
            f"beat {in_words(others, 6)}."
        )
    elif len(standings.errors) < standings.data_sets_needed:
        yield (
            "These are too few data sets to show that any one candidate beats another. That takes "
            f"at least {standings.data_sets_needed} for so many candidates."
        )
    else:
        yield "It is not shown to beat any other candidate, so its lead may be luck."
