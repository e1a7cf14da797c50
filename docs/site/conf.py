"""The manual as a site:  python3 bootstrap.py docs

The source folder is the whole repository, so that every link in the Markdown holds on the site too.
"""

import re
import shutil
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx_gallery.scrapers import figure_rst

import simgood

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(Path(__file__).parent))  # the gallery imports `saved_pictures` by its name

project, release = "simgood", simgood.__version__
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx_gallery.gen_gallery"]
root_doc = "docs/README"
include_patterns = ["docs/*.md", "docs/gallery/*.rst", "config/README.md", "results/README.md"]
exclude_patterns = [".*", "build", "src", "tests", "results/*/*"]
default_role = "code"
smartquotes = False  # they would turn a flag's two hyphens into a dash

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_typehints = "none"
numpydoc_show_class_members = False
toc_object_entries = False

html_theme, html_title = "furo", "simgood"
html_math_renderer = "mathml"
html_extra_path, html_static_path, html_css_files = ["index.html"], ["static"], ["site.css"]
html_show_copyright = html_copy_source = False

sphinx_gallery_conf = {
    "examples_dirs": str(ROOT / "docs/examples"),
    "gallery_dirs": "docs/gallery",
    "filename_pattern": r"\.py$",
    "within_subsection_order": "FileNameSortKey",
    "image_scrapers": ("matplotlib", "conf.saved_pictures"),
    "abort_on_example_error": True,
    "download_all_examples": False,
    "write_computation_times": False,
    "show_signature": False,
    "min_reported_time": 3600,
}


def saved_pictures(block: Any, variables: dict[str, Any], settings: dict[str, Any]) -> str:
    """A picture that an example saves beside itself goes into its page."""
    saved = sorted(Path(variables["src_file"]).parent.glob("*.png"))
    places = [shutil.move(path, next(variables["image_path_iterator"])) for path in saved]
    return str(figure_rst(places, settings["src_dir"]))


def for_the_site(app: Sphinx, page: str, source: list[str]) -> None:
    """A link to an example leads to its page. The front page's lists become the side bar."""
    source[0] = re.sub(r"\(examples/(\w+)\.py\)", r"(gallery/\1.rst)", source[0])
    source[0] = source[0].replace("(examples/)", "(gallery/index.rst)")
    if page == root_doc:
        for caption, body in re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", source[0]):
            listed = re.findall(r"(?m)^(?:-|\d\.) \[(.*?)\]\(([^#)]*)\)", body)
            entries = "".join(f"{title} <{path}>\n" for title, path in listed)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{entries}```\n"


def as_mathml(writer: Any, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so the site needs no script or font from the network."""
    if isinstance(node, nodes.math_block):
        writer.body.append(f'<div class="math">{convert(node.astext(), display="block")}</div>')
    else:
        writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.connect("source-read", for_the_site)
    app.add_html_math_renderer("mathml", (as_mathml, None), (as_mathml, None))
