"""Across the assessments: the mean ranks, the tests between them, the answer and its page."""

from pathlib import Path

from simgood.assessment.leaderboard.answer import answer
from simgood.assessment.leaderboard.page import leaderboard_page
from simgood.assessment.leaderboard.standings import Standings
from simgood.assessment.report.verdict import in_words
from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables, write_table


def run(table: Path, warnings: list[Path], pictures: list[Path], out: list[Path]) -> None:
    (leaderboard,) = read_tables([table]).values()
    standings = Standings.of(leaderboard)
    sentences = list(answer(standings))
    if warned := [path.stem for path in warnings if path.stat().st_size]:
        sentences.append(
            f"Before you trust this, read the warnings at the top of the report on "
            f"{in_words(warned, len(warned))}."
        )
    ranks, pairs, text, page = out
    write_table(ranks, standings.ranks)
    write_table(pairs, standings.pairs)
    write_text(text, "\n".join(sentences) + "\n")
    drawn = {path.stem: path.read_bytes() for path in pictures}
    write_text(page, leaderboard_page(standings, sentences, drawn))
