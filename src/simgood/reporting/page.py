"""Rendering a page that needs no network: styles and pictures are inside it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

SHARED = Path(__file__).parent / "templates"


def render_page(template: Path, *folders: Path, **context: Any) -> str:
    """Fill a template, which may include others from `folders`.

    Everything put into it is escaped, so a user's text stays text.
    """
    environment = Environment(
        loader=FileSystemLoader([template.parent, *folders, SHARED]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = lambda data: "data:image/png;base64," + b64encode(data).decode()
    return environment.get_template(template.name).render(context)
