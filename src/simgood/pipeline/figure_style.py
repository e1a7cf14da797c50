"""The config's `figures.style`: a Matplotlib style file, or the name of one that Matplotlib has."""

from pathlib import Path

from simgood.core.errors import InputError
from simgood.pipeline.checksums import sha256


def check_style(style: str | None) -> None:
    if style is None:
        return
    import matplotlib.style  # slow, and the Snakefile otherwise does without it

    if not Path(style).is_file() and style not in [*matplotlib.style.available, "default"]:
        raise InputError(
            f"figures.style: there is no file {style!r} in {Path.cwd()}, and Matplotlib "
            "has no style of that name"
        )
    if Path(style).is_file():
        try:
            matplotlib.rc_params_from_file(style, fail_on_error=True, use_default_template=False)
        except ValueError as error:
            raise InputError(f"figures.style: {style} cannot be read: {error}") from None


def style_checksum(style: str | None) -> str | None:
    """So that editing the file draws the figures again."""
    return sha256(style) if style and Path(style).is_file() else None
