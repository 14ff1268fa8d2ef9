"""Digests of values, files and source code. Nothing here imports the code it reads."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from shufflelab.common.files import read_json, write_json

SOURCE_ROOT = Path(__file__).resolve().parents[2]

_Import = tuple[int, str, bool]
"""The number of leading dots, a name that may be a module, and whether the import is late."""


def digest(value: Any) -> str:
    """A 64-bit name for a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def code_cache() -> Path:
    """The folder, one for each user, that keeps what is derived from source code."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("shufflelab"))


def module_file(module: str, root: Path) -> Path | None:
    stem = root.joinpath(*module.split("."))
    candidates = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
    return next((path for path in candidates if path.is_file()), None)


def code_digest(
    modules: Iterable[str], own_roots: Iterable[Path] = (), *, with_late_imports: bool = False
) -> str:
    """A digest of the modules and all they import from shufflelab or from under `own_roots`."""
    return digest(module_digests(modules, own_roots, with_late_imports=with_late_imports))


def module_digests(
    modules: Iterable[str], own_roots: Iterable[Path] = (), *, with_late_imports: bool = False
) -> dict[str, str]:
    """By name, the digest of each module that importing these would load.

    An import is *late* if it stands inside a function, and so may never happen.
    """
    sources: dict[str, str] = {}
    pending, own_roots = list(modules), tuple(own_roots)
    while pending:
        module = pending.pop()
        is_ours = module.partition(".")[0] == "shufflelab"
        roots = (SOURCE_ROOT,) if is_ours else own_roots
        if module not in sources and (scanned := _scan(module, roots)):
            sources[module], imports = scanned
            follows_all = with_late_imports or not is_ours
            pending += [name for name, is_late in imports if follows_all or not is_late]
            # A user's package may run code as it is imported. Ours only export names.
            if "." in module and not is_ours:
                pending.append(module.rpartition(".")[0])
    return sources


def source_digest(source: bytes) -> str:
    """A digest of Python source that ignores its comments, docstrings and layout."""
    return _outline(source, "<source>")[0]


def forget_sources() -> None:
    """Read each module anew, in a process that may have outlived an edit."""
    _scan.cache_clear()


@cache
def _scan(module: str, roots: tuple[Path, ...]) -> tuple[str, list[tuple[str, bool]]] | None:
    """A module's own digest and the names it may import; None if it is under none of `roots`."""
    path = next(filter(None, (module_file(module, root) for root in roots)), None)
    if path is None:
        return None
    package = module.split(".") if path.stem == "__init__" else module.split(".")[:-1]
    own, imports = _outline(path.read_bytes(), str(path))
    named = []
    for level, name, is_late in imports:
        parents = package[: len(package) + 1 - level] if level else []
        named.append((".".join(filter(None, [*parents, name])), is_late))
    return own, named


def _outline(source: bytes, file_name: str) -> tuple[str, list[_Import]]:
    """The source's digest and imports. They are kept on disk, since every command needs them."""
    kept = code_cache() / "imports" / hashlib.sha256(sys.version.encode() + source).hexdigest()
    with suppress(OSError, ValueError, TypeError):
        *outline, checksum = read_json(kept)
        if digest(outline) == checksum:
            return outline[0], outline[1]
    tree = ast.parse(source, file_name)
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [line for line in body if not _is_docstring(line)]
    found = digest(ast.dump(tree)), list(_imports(tree))
    with suppress(OSError):
        write_json(kept, [*found, digest(found)])
    return found


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _imports(node: ast.AST, is_late: bool = False) -> Iterator[_Import]:
    if isinstance(node, ast.Import):
        yield from ((0, alias.name, is_late) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        for name in ("", *(alias.name for alias in node.names)):
            yield node.level, ".".join(filter(None, [node.module, name])), is_late
    is_for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
    is_late = is_late or is_for_types or isinstance(node, ast.FunctionDef)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _imports(child, is_late)
