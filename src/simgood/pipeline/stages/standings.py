"""Across the assessments: the mean ranks, the tests between them, the answer and its page."""

from pathlib import Path

from simgood.assessment.leaderboard.answer import answer
from simgood.assessment.leaderboard.page import leaderboard_page
from simgood.assessment.leaderboard.standings import Standings
from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables, write_table


def run(table: Path, pictures: list[Path], out: list[Path]) -> None:
    (leaderboard,) = read_tables([table]).values()
    standings = Standings.of(leaderboard)
    ranks, pairs, sentences, page = out
    write_table(ranks, standings.ranks)
    write_table(pairs, standings.pairs)
    write_text(sentences, "\n".join(answer(standings)) + "\n")
    write_text(
        page, leaderboard_page(standings, {path.stem: path.read_bytes() for path in pictures})
    )
