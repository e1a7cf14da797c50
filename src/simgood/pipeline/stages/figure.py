"""Draw one experiment's table."""

from importlib import import_module
from pathlib import Path

from simgood.core.files import whole_file
from simgood.pipeline.tables import read_tables
from simgood.reporting.theme import nothing_to_draw, render, themed


def run(
    table: Path, module: str, width: float, titles: bool, style: str | None, out: list[Path]
) -> None:
    (rows,) = read_tables([table]).values()
    draw = import_module(module).draw
    with themed(width, style):
        figure = draw(rows) if len(rows) else nothing_to_draw()
        if not titles:
            figure.suptitle("").set_in_layout(False)
        for path in out:
            with whole_file(path) as file:
                file.write(render(figure, path.suffix[1:]))
