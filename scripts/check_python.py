"""Refuse a Python that `make` cannot install into. This file must run on old versions too."""

import sys
from importlib.util import find_spec

OLDEST, NEWEST = (3, 11), (3, 13)

if __name__ == "__main__":
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        versions = (".".join(map(str, each)) for each in (OLDEST, NEWEST, sys.version_info[:2]))
        message = (
            "The pinned packages need Python {0} to {1}, and this is {2}. "
            "Name another, as in: make PYTHON=python{1}"
        )
        sys.exit(message.format(*versions))
    if not (find_spec("venv") and find_spec("ensurepip")):
        sys.exit("This Python cannot make a venv. On Debian or Ubuntu: apt install python3-venv")
