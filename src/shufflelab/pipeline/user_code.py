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
    code_cache,
    code_digest,
    digest,
    module_file,
    source_digest,
)
from shufflelab.common.installed import is_users
from shufflelab.common.receipts import digest_now
from shufflelab.pipeline.requests import Code
from shufflelab.pipeline.versions import library_versions

Sources = dict[Path, tuple[str, str]]
"""By path, the name and the digest of each of some files."""

BUILT_IN = {"shufflelab", "sklearn"}
_SYSTEM_FOLDERS = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib", "/usr/share/")


def find_code(modules: Iterable[str], folder: Path) -> Code:
    """The user's modules are looked for in `folder`, in the current folder and on the path."""
    names = list(modules)
    roots = list(dict.fromkeys(filter(None, (_root(module, folder) for module in names))))
    return Code(modules=names, roots=roots, digest=code_digest_now(names, roots))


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
            return _portable(root, Path.cwd())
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


def _portable(path: Path, project: Path) -> Path:
    """Relative if it is in the project's folder, so that a copy of the project finds its own."""
    return path.relative_to(project) if path.is_relative_to(project) else path


def watch_reading(roots: list[Path], cache: Path) -> Sources:
    """From now on, note each file of the user's that this process opens only to read it."""
    read: Sources = {}
    project, handled = Path.cwd(), set[Path]()
    ours = tuple(f"{folder.absolute()}/" for folder in (cache, code_cache()))
    ignored = (*_SYSTEM_FOLDERS, *ours, f"{Path.home()}/.cache/")
    is_users(str(project))  # The first call opens files, which the hook must not see.

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        typed = Path(os.fsdecode(arguments[0]))
        path = Path(os.path.abspath(typed))  # noqa: PTH100
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            # A log or a cache of the learner's own is no input.
            read.pop(_portable(path, project), None)
            handled.add(path)
        is_other = str(path).startswith(ignored) or path.suffix in (".py", ".pyc")
        if path not in handled and not is_other and is_users(str(path)) and path.is_file():
            handled.add(path)  # Taking its digest opens it again.
            # The name under which the learner finds it beside a copy of its code.
            beside = (
                path.relative_to(project / r) for r in roots if path.is_relative_to(project / r)
            )
            name = next(beside, path) if typed.is_absolute() else typed
            read[_portable(path, project)] = str(name), digest_now(path) or ""

    sys.addaudithook(hook)
    return read


@contextmanager
def importing_from(roots: Iterable[Path]) -> Iterator[Sources]:
    """Import the user's modules from `roots` in this block alone, and note each one that loads.

    A module is compiled from the very bytes that are digested, and never from `__pycache__`.
    """
    loaded: Sources = {}
    folders, project = [root.absolute() for root in roots], Path.cwd()
    path_before, original = list(sys.path), SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        if not is_users(loader.path):
            return original(loader, name)
        source = loader.get_data(loader.path)
        code = loader.source_to_code(source, loader.path)
        loaded[_portable(Path(loader.path).absolute(), project)] = name, source_digest(source)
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
