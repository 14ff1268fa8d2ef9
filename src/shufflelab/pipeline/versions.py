"""The versions of code and libraries that go into run keys and the provenance."""

import json
import platform
import re
import subprocess
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from shufflelab.common.bundle import BUNDLE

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


def installed_versions() -> dict[str, str]:
    """Every installed package, since a user's learner may import any of them."""
    found = {each.name: each.version for each in metadata.distributions()}
    return dict(sorted(found.items()))


@cache
def machine() -> str:
    """The processor and system. Like nodes of a cluster get the same name."""
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    processor = model[1] if model else platform.processor()
    return " ".join(filter(None, [processor, f"({platform.system()} {platform.machine()})"]))
