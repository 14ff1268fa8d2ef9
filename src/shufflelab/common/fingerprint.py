"""Digests of values, files and source code. Nothing here imports the code it reads."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

SOURCE_ROOT = Path(__file__).resolve().parents[2]


def digest(value: Any) -> str:
    """A 64-bit name for a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def module_file(module: str, root: Path) -> Path | None:
    stem = root.joinpath(*module.split("."))
    candidates = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
    return next((path for path in candidates if path.is_file()), None)


def code_digest(modules: Iterable[str], own_root: Path | None = None) -> str:
    """A digest of the modules and all they import from shufflelab or from under `own_root`."""
    sources: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        root = SOURCE_ROOT if module.partition(".")[0] == "shufflelab" else own_root
        if module not in sources and root and (scanned := _scan(module, root)):
            sources[module], imported = scanned
            pending += imported
    return digest(sources)


@cache
def _scan(module: str, root: Path) -> tuple[str, list[str]] | None:
    """A module's own digest and the names it may import; None if it is not under `root`."""
    path = module_file(module, root)
    if path is None:
        return None
    source = path.read_bytes()
    package = module.split(".") if path.stem == "__init__" else module.split(".")[:-1]
    imported: list[str] = []
    for node in ast.walk(ast.parse(source, path)):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else []
            base = ".".join([*parents, *filter(None, [node.module])])
            imported += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return hashlib.sha256(source).hexdigest(), imported
