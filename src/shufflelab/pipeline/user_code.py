"""The user's own learners and metrics: finding them, importing them, and noting what was loaded."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import invalidate_caches, metadata
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from shufflelab.common.bundle import PACKAGE
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import (
    code_digest,
    digest,
    module_file,
    source_digest,
)
from shufflelab.common.installed import is_users
from shufflelab.common.places import Project, located
from shufflelab.pipeline.requests import Code, Sources
from shufflelab.pipeline.versions import library_versions

BUILT_IN = {"shufflelab", "sklearn"}


def find_code(modules: Iterable[str], folder: Path, reads: Iterable[str] = ()) -> Code:
    """The user's modules are looked for in `folder`, in the current folder and on the path."""
    names = list(modules)
    roots = list(dict.fromkeys(filter(None, (_root(module, folder) for module in names))))
    paths = {name: _declared(name, folder) for name in reads}
    return Code(modules=names, roots=roots, digest=code_digest_now(names, roots), reads=paths)


def _declared(name: str, folder: Path) -> Path:
    path = Path(os.path.normpath(folder.absolute() / Path(name).expanduser()))
    if not path.exists():
        raise InputError(
            f"reads: there is no file or folder {path}. Paths are relative to the study file."
        )
    return path


def code_digest_now(modules: list[str], roots: list[Path]) -> str:
    """A digest of the modules' source and of the libraries that can change a result."""
    roots = [root.absolute() for root in roots]
    installed = [_versions(m) for m in modules if not any(module_file(m, r) for r in roots)]
    try:
        return digest([code_digest(modules, roots), library_versions(), installed])
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None


def _root(module: str, folder: Path) -> Path | None:
    if module.partition(".")[0] in BUILT_IN:
        return None
    for root in (folder.absolute(), Path.cwd(), *(Path(entry).absolute() for entry in sys.path)):
        if (path := module_file(module, root)) and is_users(str(path)):
            return _portable(root, Project())
    if not _versions(module):
        raise InputError(
            f"there is no module {module!r}. Install it, or put it beside the study file."
        )
    return None


@cache
def _versions(module: str) -> list[tuple[str, str]]:
    package = module.partition(".")[0]
    names = [] if package in BUILT_IN else _distributions().get(package, [])
    return [(name, metadata.version(name)) for name in sorted(names)]


def loaded_packages() -> dict[str, str]:
    """The versions of the installed packages that this process has imported."""
    imported = _distributions().keys() & sys.modules.keys()
    return dict(pair for package in sorted(imported) for pair in _versions(package))


_distributions = cache(metadata.packages_distributions)


def _portable(path: Path, project: Project) -> Path:
    """Relative if it is in the project, so that a copy of the project finds its own."""
    return located(project.portable(Path(os.path.normpath(path))))


@contextmanager
def importing_from(roots: Iterable[Path]) -> Iterator[Sources]:
    """Import the user's modules from `roots` in this block alone, and note each one that loads.

    A module is compiled from the very bytes that are digested, and never from `__pycache__`.
    """
    loaded: Sources = {}
    folders, project = [root.absolute() for root in roots], Project()
    path_before, original = list(sys.path), SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        if not is_users(loader.path):
            return original(loader, name)
        source = loader.get_data(loader.path)
        code = loader.source_to_code(source, loader.path)
        path = Path(os.path.normpath(project.folder / loader.path))
        loaded[project.portable(path)] = name, source_digest(source)
        return code

    # A notebook, or the study before this one, may have other modules of the same names.
    hidden = {
        name: sys.modules.pop(name)
        for name, module in list(sys.modules.items())
        if folders
        and name != "__main__"
        and is_users(str(getattr(module, "__dict__", {}).get("__file__") or PACKAGE / name))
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
