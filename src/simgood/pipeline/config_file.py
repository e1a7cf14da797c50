"""Reading a config file, more forgivingly and more carefully than Snakemake does."""

import hashlib
import json
import re
import tempfile
from pathlib import Path
from typing import Any

import yaml

from simgood.core.errors import InputError
from simgood.core.text import decoded

NAMING_KEYS = (  # their values are a user's labels or titles
    *("positive", "label_column", "score_column", "groups", "row_weights", "folds"),
    *("columns", "drop", "categorical"),
)


class _Loader(yaml.SafeLoader):
    """Refuses what plain YAML would silently lose: a repeated key, or the spelling of a name."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        for key, value in node.value:
            if key.value in NAMING_KEYS:
                is_exact = key.value in ("drop", "categorical") or "exact_labels" in keys
                self._check_spelling(value, is_exact)
        return super().construct_mapping(node, deep)

    def _check_spelling(self, node: yaml.Node, is_exact: bool) -> None:
        """To YAML, 010 is 8 and 1:30 is 90. That 2.10 is 2.1 matters only if it `is_exact`."""
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                if isinstance(item, yaml.ScalarNode):
                    self._check_spelling(item, is_exact)
        elif node.tag.endswith((":int", ":float")):
            number = self.construct_object(node)
            is_decimal = re.fullmatch(r"[-+]?[\d_.]*\d([eE][-+]\d+)?\.?", node.value)
            keeps_its_value = is_decimal and float(node.value.replace("_", "")) == number
            if node.value != str(number) and (is_exact or not keeps_its_value):
                problem = f"{node.value} would be read as the number {number}; put it in quotes"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def read_config(path: Path) -> dict[str, Any]:
    """The settings in a YAML file; none if it is empty."""
    text, _ = decoded(path.read_bytes(), str(path), None, "save it as UTF-8")
    try:
        settings = yaml.load(text.replace("\xa0", " ").rstrip("\x1a").expandtabs(2), _Loader)
    except yaml.YAMLError as error:
        detail = str(error).replace('in "<unicode string>", ', "")
        raise InputError(f"{path} is not valid YAML: {detail}") from None
    if not isinstance(settings, dict | None):
        raise InputError(f"{path} must hold lines of the form 'key: value'")
    return settings or {}


def plain_config(name: str) -> str:
    """A path for `configfile:` with the settings of the file `name`.

    Snakemake refuses a config that is missing, empty or not UTF-8. For those it gets a JSON copy.
    """
    path = Path(name)
    settings = read_config(path) if path.exists() else {}
    try:
        if settings and yaml.safe_load(path.read_text("utf-8")) == settings:
            return name
    except (UnicodeDecodeError, yaml.YAMLError):
        pass
    text = json.dumps(settings, default=str)
    copy = Path(".snakemake", f"config-{hashlib.sha256(text.encode()).hexdigest()[:12]}.json")
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=copy.parent, delete=False) as file:
            file.write(text)
        Path(file.name).replace(copy)
    return str(copy)
