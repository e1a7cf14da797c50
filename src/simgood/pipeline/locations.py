"""Where the workflow, the sample configs and the profiles are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries them inside the package. An editable install uses the checkout's own.
BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]


def snakefile() -> str:
    """Return the path of simgood's Snakefile, so that another workflow can use it as a module.

    In your own Snakefile, after `import simgood`, write::

        module study:
            snakefile: simgood.snakefile()
            config: {"studies": ["tightness"]}

        use rule * from study as simgood_*

    Returns
    -------
    str
        The absolute path of the Snakefile. It lies inside the installed package, or inside the
        clone if the install is editable.

    Examples
    --------
    >>> from pathlib import Path
    >>> import simgood
    >>> Path(simgood.snakefile()).is_file()
    True
    """
    return str(BUNDLE / "workflow" / "Snakefile")
