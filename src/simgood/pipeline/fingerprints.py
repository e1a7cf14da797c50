"""A hash of the code that a job runs, so that editing a file reruns just what imports it.

It is taken over the syntax tree, so comments, docstrings and layout do not count.
"""

import ast
import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from simgood.core.user_code import UserCode, is_installed, module_place
from simgood.pipeline.locations import PACKAGE

# The packages whose version can change a result, by the name under which they are imported.
LIBRARIES = {
    "cvxpy": ("cvxpy", "clarabel", "highspy"),
    "dtaidistance": ("dtaidistance",),
    "matplotlib": ("matplotlib",),
    "numba": ("numba",),
    "numpy": ("numpy",),
    "pandas": ("pandas",),
    "pyopal": ("pyopal",),
    "rapidfuzz": ("rapidfuzz",),
    "scipy": ("scipy",),
    "seaborn": ("seaborn",),
    "sklearn": ("scikit-learn",),
}
DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def fingerprint(*ours: str | Path, user_codes: Iterable[UserCode] = ()) -> str:
    """Covers these modules and templates of ours, the user's files, and all that they import."""
    files = [file for each in ours if isinstance(each, str) and (file := _source(each))]
    files += [each for each in ours if isinstance(each, Path)]
    files += [code.file for code in user_codes if code.file]
    return _hash(tuple(files))


def users_sources(codes: Iterable[UserCode]) -> list[str]:
    """The user's files, and the files of theirs that those import."""
    reached = _reached(code.file for code in codes if code.file)
    theirs = [f for f in reached if not is_installed(f) and not f.is_relative_to(PACKAGE)]
    return sorted(map(os.path.relpath, theirs))


def package_fingerprint() -> str:
    """Of every module, as it is written. It is only recorded, and no solve depends on it."""
    files = sorted(file for file in PACKAGE.rglob("*") if file.suffix in (".py", ".html"))
    contents = (file.read_bytes() for file in files if not file.is_relative_to(PACKAGE / "bundle"))
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


@cache
def version(package: str) -> str | None:
    """None for a library that simgood was installed without, as where it has no wheel."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


@cache
def _hash(files: tuple[Path, ...]) -> str:
    """Over contents alone, so that moving or reinstalling the files changes nothing."""
    reached = _reached(files)
    imported = {name.partition(".")[0] for file in reached for name in _read(file)[1]}
    libraries = imported & LIBRARIES.keys()
    parts = [_read(file)[0] for file in reached]
    parts += [f"{name} {version(name)}" for key in libraries for name in LIBRARIES[key]]
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:16]


def _reached(files: Iterable[Path]) -> set[Path]:
    reached, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop()) not in reached:
            reached.add(file)
            waiting += _imported_files(file)
    return reached


@cache
def _read(file: Path) -> tuple[str, list[str]]:
    """The hash of one file with its templates, and the names that it imports anywhere."""
    if file.suffix != ".py":
        return hashlib.sha256(file.read_bytes()).hexdigest(), []
    tree, imports = ast.parse(file.read_bytes()), []
    for node in _statements(tree):
        if isinstance(node, DOCUMENTED):
            node.body = [statement for statement in node.body if not _is_text(statement)]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            prefix = f"{module}." if node.module else module
            imports += [module, *(prefix + alias.name for alias in node.names)]
    digest = hashlib.sha256(ast.dump(tree).encode())
    for template in sorted(file.parent.glob(f"templates/{file.stem}/*")):
        digest.update(template.read_bytes())
    return digest.hexdigest(), imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but it stays out of expressions, and so is much quicker."""
    yield node
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield from _statements(child)


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@cache
def _imported_files(file: Path) -> list[Path]:
    """Ours and the user's. What an installed package imports is not followed."""
    is_ours = file.is_relative_to(PACKAGE)
    if is_installed(file) and not is_ours:
        return []
    found: list[Path | None] = []
    for name in _read(file)[1]:
        if name.startswith("simgood."):
            found.append(_source(name))
        elif not is_ours:
            found += _sources_of_import(name, file)
    return [source for source in found if source]


def _source(module: str) -> Path | None:
    return _module_file(PACKAGE.parent.joinpath(*module.split(".")))


def _sources_of_import(name: str, importer: Path) -> Iterator[Path | None]:
    """The file of the module, and of each package on the way to it."""
    parts = name.lstrip(".").split(".")
    if level := len(name) - len(name.lstrip(".")):
        root = importer.parents[level - 1] / parts[0]
    elif file := module_place(parts[0]):
        root = file.with_suffix("") if file.is_file() else file
    else:
        return
    if not is_installed(root):
        for depth in range(1, len(parts) + 1):
            yield _module_file(root.joinpath(*parts[1:depth]))


def _module_file(stem: Path) -> Path | None:
    return next((f for f in (stem / "__init__.py", stem.with_suffix(".py")) if f.is_file()), None)
