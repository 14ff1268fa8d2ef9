"""The versions of code and libraries that go into run keys and the provenance."""

import json
import platform
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import code_digest, digest, module_file

_COMPUTING = ("numba", "numpy", "scikit-learn", "scipy")
_OTHERS = ("shufflelab", "snakemake", "matplotlib", "pandas")


@cache
def library_versions() -> dict[str, str]:
    """The libraries that can change a result."""
    return {"python": platform.python_version()} | {n: metadata.version(n) for n in _COMPUTING}


@cache
def package_versions() -> dict[str, str]:
    return library_versions() | {name: metadata.version(name) for name in _OTHERS}


@cache
def commit() -> str | None:
    """The commit of this shufflelab, marked if the checkout differs from it."""
    if (BUNDLE / ".git").exists():
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        with suppress(OSError):
            done = subprocess.run(describe, cwd=BUNDLE, capture_output=True, text=True)
            return done.stdout.strip() or None
    origin = json.loads(metadata.distribution("shufflelab").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")


@cache
def locate(module: str, folder: Path) -> tuple[str, Path | None]:
    """A digest of a module's code, and the folder to import it from if it is the user's own.

    The user's modules are looked for beside the study file, in the current folder and on the path.
    """
    package = module.partition(".")[0]
    if package in ("shufflelab", "sklearn"):
        return code_digest([module]), None
    for root in (folder, Path.cwd(), *(Path(entry).absolute() for entry in sys.path)):
        if not module_file(module, root):
            continue
        if root.name in ("site-packages", "dist-packages"):
            break
        try:
            return code_digest([module], root), root
        except SyntaxError as error:
            raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None
    if installed := metadata.packages_distributions().get(package):
        return digest([[name, metadata.version(name)] for name in sorted(installed)]), None
    raise InputError(
        f"learners: there is no module {module!r}. Install it, or put it beside the study file."
    )
