"""The user's own learners and metrics: finding them, importing them, and noting what was loaded."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import invalidate_caches, metadata
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from shufflelab.common.bundle import PACKAGE
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import code_digest, digest, module_file, source_digest
from shufflelab.pipeline.requests import Code
from shufflelab.pipeline.versions import library_versions

Sources = dict[str, tuple[str, str]]


def find_code(modules: Iterable[str], folder: Path) -> Code:
    """The user's modules are looked for in `folder`, in the current folder and on the path."""
    names = list(modules)
    roots = list(dict.fromkeys(filter(None, (_root(module, folder) for module in names))))
    return Code(modules=names, roots=roots, digest=digest_now(names, roots))


def digest_now(modules: list[str], roots: list[Path]) -> str:
    """A digest of the modules' source and of the libraries that can change a result."""
    installed = [_versions(m) for m in modules if not any(module_file(m, r) for r in roots)]
    try:
        return digest([code_digest(modules, roots), library_versions(), installed])
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None


def _root(module: str, folder: Path) -> Path | None:
    if module.partition(".")[0] in ("shufflelab", "sklearn"):
        return None
    for root in (folder.absolute(), Path.cwd(), *(Path(entry).absolute() for entry in sys.path)):
        if (path := module_file(module, root)) and _is_users(str(path)):
            return root
    if not _versions(module):
        raise InputError(
            f"there is no module {module!r}. Install it, or put it beside the study file."
        )
    return None


@cache
def _versions(module: str) -> list[tuple[str, str]]:
    package = module.partition(".")[0]
    names = [] if package in ("shufflelab", "sklearn") else _distributions().get(package, [])
    return [(name, metadata.version(name)) for name in sorted(names)]


def loaded_packages() -> dict[str, str]:
    """The versions of the installed packages that this process has imported."""
    imported = _distributions().keys() & sys.modules.keys()
    return dict(pair for package in sorted(imported) for pair in _versions(package))


_distributions = cache(metadata.packages_distributions)


@cache
def _libraries() -> tuple[str, ...]:
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    return tuple(f"{path}/" for path in (*standard, *site.getsitepackages(), PACKAGE))


def _is_users(path: str) -> bool:
    return not path.startswith(_libraries()) and "-packages/" not in path


@contextmanager
def importing_from(roots: Iterable[Path]) -> Iterator[Sources]:
    """Import the user's modules from `roots` in this block alone, and note each one that loads.

    A module is compiled from the very bytes that are digested, and never from `__pycache__`.
    """
    loaded: Sources = {}
    folders, path_before, original = list(roots), list(sys.path), SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        if not _is_users(loader.path):
            return original(loader, name)
        source = loader.get_data(loader.path)
        code = loader.source_to_code(source, loader.path)
        loaded[str(Path(loader.path).absolute())] = name, source_digest(source)
        return code

    # A notebook, or the study before this one, may have other modules of the same names.
    hidden = {
        name: sys.modules.pop(name)
        for name, module in list(sys.modules.items())
        if folders
        and name != "__main__"
        and _is_users(str(getattr(module, "__dict__", {}).get("__file__") or PACKAGE / name))
        and any(module_file(name, root) for root in folders)
    }
    sys.path[:0] = map(str, folders)
    invalidate_caches()
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
    try:
        yield loaded
    finally:
        SourceFileLoader.get_code = original  # type: ignore[method-assign]
        sys.path[:] = path_before
        for name, _ in loaded.values():
            sys.modules.pop(name, None)
        sys.modules.update(hidden)
