"""Make the tables of data sources and similarities in config/README.md, from their definitions."""

import re
from inspect import getdoc
from pathlib import Path

from simgood.core.options import Schema, value_text
from simgood.similarities.base import Similarity, options_text
from simgood.similarities.catalogue import SIMILARITIES
from simgood.study.datasets.catalogue import NAMED, DataSource, functions_of

PAGE = Path(__file__).resolve().parents[1] / "config/README.md"
ROWS = {"similarity": "a similarity matrix", "distance": "a distance matrix"}


def page() -> str:
    text = PAGE.read_text("utf-8")
    for name, lines in [("sources", _sources()), ("similarities", _similarities())]:
        start = f"<!-- {name}, made by: python tools/option_tables.py -->\n"
        before, _, rest = text.partition(start)
        text = before + start + "\n".join(lines) + rest[rest.index("\n<!-- end -->") :]
    return text


def _sources() -> list[str]:
    lines = ["| `data` | what it is | options, with their defaults and ranges |", "|---|---|---|"]
    for key in NAMED:
        for name, function in functions_of(key).items():
            options = _options(DataSource({key: name}).own_schema)
            lines.append(f"| `{key}: {name}` | {_summary(function)} | {options} |")
    return lines


def _similarities() -> list[str]:
    lines = [
        "| name | on | kernel | definition | options, defaults and ranges | `assess` tries |",
        "|---|---|---|---|---|---|",
    ]
    for similarity in sorted(SIMILARITIES, key=_place_of_kind):
        cells = [
            f"`{similarity.name}`",
            ROWS.get(similarity.takes, similarity.takes),
            "yes" if similarity.kernel else "no",
            _summary(type(similarity)),
            _options(similarity.schema),
            _tried(similarity),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def _place_of_kind(similarity: Similarity) -> int:
    return [other.takes for other in SIMILARITIES].index(similarity.takes)


def _tried(similarity: Similarity) -> str:
    more = [f"{options_text(each)}, not for the vote" for each in similarity.more_settings]
    settings = "<br>".join(filter(None, [*map(options_text, similarity.settings), *more]))
    if "is_usual_for" in vars(type(similarity)):
        return _summary(similarity.is_usual_for)
    if similarity.on_request:
        return f"on request<br>{settings}".removesuffix("<br>")
    return settings or "as it is"


def _summary(definition: object) -> str:
    first_paragraph = (getdoc(definition) or "").partition("\n\n")[0]
    return re.sub(r"\s+", " ", first_paragraph)


def _options(schema: Schema) -> str:
    return "<br>".join(_option(name, rules) for name, rules in schema["properties"].items())


def _option(name: str, rules: Schema) -> str:
    default = "" if rules["default"] is None else f" {value_text(rules['default'])}"
    words = {
        "minimum": "≥",
        "exclusiveMinimum": ">",
        "maximum": "≤",
        "exclusiveMaximum": "<",
    }
    limits = [f"{sign} {rules[key]:,}" for key, sign in words.items() if key in rules]
    allowed = ", ".join(limits or rules.get("enum", []))
    return f"`{name}`{default} ({allowed})" if allowed else f"`{name}`{default}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
