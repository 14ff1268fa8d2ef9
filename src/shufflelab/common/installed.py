"""Telling the user's own files from those of Python, of installed packages and of shufflelab."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib import metadata

from shufflelab.common.bundle import PACKAGE


def is_users(path: str) -> bool:
    """Whether a file lies outside Python's library folders, and no package has installed it."""
    absolute = os.path.abspath(path)  # noqa: PTH100
    return absolute not in _installed_elsewhere() and not absolute.startswith(library_folders())


@cache
def library_folders() -> tuple[str, ...]:
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    for_packages = [*site.getsitepackages(), site.getusersitepackages()]
    return tuple(f"{path}/" for path in (*standard, *for_packages, PACKAGE))


@cache
def _installed_elsewhere() -> frozenset[str]:
    """The files of packages outside the usual folders, as `pip install --target` leaves them."""
    places = [place for place in sys.path if not f"{place}/".startswith(library_folders())]
    return frozenset(
        os.path.abspath(str(file.locate()))  # noqa: PTH100
        for package in metadata.distributions(path=places)
        if package.read_text("RECORD")
        for file in package.files or ()
    )
