"""Write docs/api.md from the docstrings of the public interface:  python tools/api_reference.py"""

import inspect
import re
import textwrap
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import simgood

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
WIDTH = 100
LISTS = ("Parameters", "Returns", "Attributes", "Raises", "Warns")
INTRODUCTION = """\
<!-- Made from the docstrings by: python tools/api_reference.py -->
# API reference

These are the public names of `simgood` and the results that they return. Every subpackage is
internal and may change. `help()` shows the same text, and [Definitions](definitions.md) has the
notation."""


def public_objects() -> list[Any]:
    """Everything in `simgood.__all__`, with each result class after the function returning it."""
    found = []
    for name in simgood.__all__:
        item = getattr(simgood, name)
        found.append(item)
        if inspect.isfunction(item) and is_dataclass(result := get_type_hints(item)["return"]):
            found.append(result)
    return found


def own_methods(item: Any) -> list[Any]:
    """The public methods that a class defines itself. A function has none."""
    public = [member for name, member in vars(item).items() if not name.startswith("_")]
    return [member for member in public if inspect.isfunction(member)]


def parameters(item: Any) -> list[inspect.Parameter]:
    """What a user passes. Results and warnings take nothing, because only simgood makes them."""
    if inspect.isclass(item) and (is_dataclass(item) or issubclass(item, Warning)):
        return []
    return [p for p in inspect.signature(item).parameters.values() if p.name != "self"]


def sections(item: Any) -> dict[str, str]:
    """The text of a NumPy-style docstring by section title. The opening text has the title ""."""
    opening, *rest = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(item.__doc__ or ""))
    return {"": opening} | dict(zip(rest[::2], rest[1::2], strict=True))


def entries(section: str) -> list[tuple[str, str, str]]:
    """The names, the type and the description of each `names : type` entry in a section."""
    found = []
    for head, text in re.findall(r"(?m)^(\S.*)((?:\n+ .*)*)", section):
        names, _, kind = head.partition(" : ")
        found.append((names, kind, " ".join(text.split())))
    return found


def signature(item: Any) -> str:
    """The call with its defaults. The types are left to the list of parameters."""
    bare = [p.replace(annotation=p.empty) for p in parameters(item)]
    arguments = str(inspect.Signature(bare)).replace("'", '"')
    name = item.__qualname__
    if name in simgood.__all__:
        name = f"simgood.{name}"
    return textwrap.fill(name + arguments, WIDTH, subsequent_indent=" " * (len(name) + 1))


def bullets(section: str) -> str:
    lines = []
    for names, kind, text in entries(section):
        head = f"**`{names}`**"
        if kind:
            head += f" (`{kind}`)"
        lines.append(f"- {head}: {text}")
    return "\n".join(lines)


def prose(section: str) -> str:
    """Paragraphs stay as they are. Doctests and indented blocks become code blocks."""
    blocks = []
    # An indented block starts after a colon, and may have blank lines inside it.
    for block in re.split(r"\n\n(?! )|(?<=:)\n\n", section.strip("\n")):
        if block.startswith(">>>"):
            blocks.append(f"```pycon\n{block}\n```")
        elif block.startswith(" "):
            blocks.append(f"```text\n{textwrap.dedent(block)}\n```")
        else:
            blocks.append(block)
    return "\n\n".join(blocks)


def description(item: Any, heading: str) -> str:
    parts = [f"{heading} `{item.__qualname__}`"]
    if inspect.isfunction(item) or parameters(item):
        parts.append(f"```python\n{signature(item)}\n```")
    for title, section in sections(item).items():
        if title:
            parts.append(f"**{title}**")
        if title in LISTS:
            parts.append(bullets(section))
        elif section:
            parts.append(prose(section))
    return "\n\n".join(parts)


def page() -> str:
    """The whole of docs/api.md."""
    contents, descriptions = [], []
    for item in public_objects():
        summary = " ".join(sections(item)[""].partition("\n\n")[0].split())
        link = f"- [`{item.__name__}`](#{item.__name__.lower()}): {summary}"
        if item.__name__ not in simgood.__all__:
            link = f"  {link}"  # a result is listed under its function
        contents.append(link)
        descriptions.append(description(item, "##"))
        descriptions += [description(method, "###") for method in own_methods(item)]
    return "\n\n".join([INTRODUCTION, "\n".join(contents), *descriptions]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
