"""Draw one experiment's table."""

from importlib import import_module
from pathlib import Path

from simgood.core.files import whole_file
from simgood.pipeline.tables import read_tables
from simgood.reporting.theme import WIDTH, nothing_to_draw, render, themed


def run(
    inputs: list[Path],
    outputs: list[Path],
    module: str,
    width: float = WIDTH,
    titles: bool = True,
    style: str | None = None,
) -> None:
    (table,) = read_tables(inputs).values()
    with themed(width, style):
        figure = import_module(module).draw(table) if len(table) else nothing_to_draw()
        if not titles:
            figure.suptitle("").set_in_layout(False)
        for path in outputs:
            with whole_file(path) as file:
                file.write(render(figure, path.suffix[1:]))
