"""Refuse a Python that `make` cannot install into. This file must run on old versions too."""

import sys
from importlib.util import find_spec

OLDEST = (3, 11)

if __name__ == "__main__":
    if sys.version_info[:2] < OLDEST:
        message = "shufflelab needs Python {0}.{1} or later. Name one: make PYTHON=python{0}.{1}"
        sys.exit(message.format(*OLDEST))
    if not (find_spec("venv") and find_spec("ensurepip")):
        sys.exit("This Python cannot make a venv. On Debian or Ubuntu: apt install python3-venv")
