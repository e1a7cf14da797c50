"""Progress, once the work has taken a while: a bar on a terminal, or on request lines of text."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, TextIO

SECONDS_A_LINE = 10.0


@dataclass
class Lines:
    """It takes the place of a bar where the output is a pipe or a file."""

    title: str = ""
    total: int | None = None
    done: int = 0
    process: int = field(default_factory=os.getpid)  # its forks print nothing
    began: float = field(default_factory=time.monotonic)
    printed: float = 0.0

    def update(self, steps: int) -> None:
        self.done += steps
        seconds = time.monotonic() - self.began
        if seconds >= self.printed + SECONDS_A_LINE and os.getpid() == self.process:
            self.printed = seconds
            title = "".join(filter(str.isprintable, self.title))  # it may be a user's text
            line = f"After {seconds:.0f} s: {title}, {self.done} of {self.total} done"
            try:
                print(line, file=sys.stderr, flush=True)
            except BrokenPipeError:  # nobody reads them any more, but the files are still wanted
                silence(sys.stderr)


class Bar:
    outermost: ClassVar["Bar | None"] = None  # work inside a bar's own gets no second one
    lines: ClassVar[Lines | None] = None

    def __init__(self, drawn: Any = None) -> None:
        self.drawn = drawn

    def advance(self, steps: int = 1) -> None:
        if self.drawn is not None:
            self.drawn.update(steps)
        elif Bar.outermost and Bar.lines:
            Bar.outermost.tick()

    def tick(self) -> None:
        """Show that time is passing."""
        self.advance(0)


@contextmanager
def progress(title: str, total: int | None, delay: float = 2.0) -> Iterator[Bar]:
    if Bar.outermost or not (Bar.lines or _is_terminal()):
        yield Bar()
        return
    with _drawn(title, total, delay) as drawn:
        Bar.outermost = Bar(drawn)
        try:
            yield Bar.outermost
        finally:
            Bar.outermost = None


@contextmanager
def in_lines_when_piped() -> Iterator[None]:
    Bar.lines = Lines() if sys.stderr and not _is_terminal() else None
    try:
        yield
    finally:
        Bar.lines = None


def silence(stream: TextIO) -> None:
    """After a broken pipe, so that Python's last flush does not fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _drawn(title: str, total: int | None, delay: float) -> Iterator[Any]:
    if lines := Bar.lines:
        lines.title, lines.total, lines.done = title, total, 0
        yield lines
        return
    from tqdm import tqdm

    with tqdm(desc=title, total=total, delay=delay, leave=False, miniters=0, smoothing=0) as bar:
        yield bar


def _is_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())
