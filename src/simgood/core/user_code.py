"""A function or class of the user's, named as FILE.py:NAME or module:NAME."""

import ast
import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from simgood.core.errors import InputError

OUR_FOLDER = Path(__file__).resolve().parents[1]


def is_user_code(name: object) -> bool:
    return isinstance(name, str) and ":" in name


class UserCode:
    """`target` is what the name stands for, and `file` where that is defined, if in a file.

    Only the name is pickled, so that another process loads the code for itself.
    """

    def __init__(self, name: str, folder: Path | None = None) -> None:
        self.name, self.folder = name, folder or Path.cwd()
        place, _, attribute = name.rpartition(":")
        with explained(f"cannot load {name}"):
            self.module = self._module(place)
        try:
            self.target: Any = reduce(getattr, attribute.split("."), self.module)
        except AttributeError:
            raise InputError(f"cannot load {name}: {place} defines no {attribute!r}") from None
        if not callable(self.target):
            raise InputError(f"{name} must be a function or a class, and is neither")

    def __reduce__(self) -> tuple[Any, ...]:
        return UserCode, (self.name, self.folder)

    @property
    def file(self) -> Path | None:
        found = getattr(self.module, "__file__", None)
        return Path(found) if found else None

    def _module(self, place: str) -> ModuleType:
        path = self.folder / Path(place).expanduser()
        if place.endswith(".py") and path.is_file():
            _make_importable(path.parent)  # so that it can import the files beside it
            _check_imports(path, seen=set())
            return _run_file(path.resolve())
        _make_importable(self.folder)
        name = place.removesuffix(".py")
        if not all(part.isidentifier() for part in name.split(".")):
            raise InputError(f"there is no file {place!r} in {self.folder}")
        try:
            return import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):  # it is one of its imports that lacks
                raise
            raise InputError(
                f"there is no file {name}.py in {self.folder}, and no installed module {name}"
            ) from None


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Report an error in the user's code as bad input, with its own file and line."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{what}: {_described(error)}") from error


def is_installed(file: str | Path) -> bool:
    """Whether a file belongs to Python or to a package that was installed into it."""
    path = Path(file)
    in_packages = bool({"site-packages", "dist-packages"} & set(path.parts))
    return in_packages or path.is_relative_to(Path(traceback.__file__).parent)


def module_place(name: str) -> Path | None:
    """The file or folder that `import name` would load, for a name without dots."""
    try:
        spec = find_spec(name)
    except ValueError:  # such as __main__, which was not imported
        return None
    if spec and spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations)))
    return Path(str(spec.origin)) if spec and spec.has_location else None


def _check_imports(file: Path, seen: set[Path]) -> None:
    """Python keeps one module of each name, so a file must not get another folder's helper in
    place of the one beside it."""
    seen.add(file)
    names = set()
    for node in ast.walk(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    for name in sorted({name.partition(".")[0] for name in names}):
        script, package = file.with_name(f"{name}.py"), file.with_name(name)
        beside = package if (package / "__init__.py").is_file() else script
        found = module_place(name) if beside.exists() else None
        if not found or is_installed(found):
            continue
        if found.resolve() != beside.resolve():
            raise InputError(
                f"{file.name} imports {name}, which could be {beside} or {found}; rename one"
            )
        if beside == script and script not in seen:
            _check_imports(script, seen)


def _described(error: BaseException) -> str:
    """The error, and the last line of the user's on the way to it."""
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename:
        return f"{kind}: {error.msg}{_at(error.filename, error.lineno, error.text)}"
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_absolute() or frame.filename.startswith("<ipython")
        if not Path(frame.filename).is_relative_to(OUR_FOLDER)
        if "contextlib" not in frame.filename
    ]
    own = [frame for frame in frames if not is_installed(frame.filename)] or frames
    if not own:
        return f"{kind}: {error}"
    return f"{kind}: {error}{_at(own[-1].filename, own[-1].lineno, own[-1].line)}"


def _at(file: str, line: int | None, text: str | None) -> str:
    path = Path(file)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return f"\n  {path}, line {line}: {(text or '').strip()}"


def _make_importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # last, so that it hides no installed package


def _run_file(path: Path) -> ModuleType:
    """Run it once for each version of its contents, under a name that no package can have."""
    source = path.read_bytes()
    name = f"_user_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
