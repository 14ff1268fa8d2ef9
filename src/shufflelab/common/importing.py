"""Objects named by text, so that plans can refer to code without importing it."""

from importlib import import_module
from typing import Any


def resolve(path: str) -> Any:
    """The object at `module:name`."""
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)
