"""`figures/index.json`, which lists a result folder's figures. Reading it needs no matplotlib."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from shufflelab.common.files import read_json

INDEX = "figures/index.json"

Entry = dict[str, Any]


def listed_figures(folder: Path) -> list[Entry]:
    """The entries of a result folder's index of figures, if it has a sound one."""
    try:
        return read_json(folder / INDEX)
    except (OSError, ValueError):
        return []


def index_text(entries: Iterable[Entry]) -> str:
    return json.dumps(list(entries), indent=2) + "\n"


def files_of(entry: Entry) -> list[str]:
    """The paths of a figure's files in the result folder."""
    names = [*entry.get("files", ()), entry.get("phone")]
    return [f"figures/{name}" for name in names if name]
