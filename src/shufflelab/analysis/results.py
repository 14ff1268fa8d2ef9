"""A folder of results: `runs.csv` and `provenance.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json

_FORMATS = (1,)


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    provenance: dict[str, Any]
    folder: Path = Path()

    @classmethod
    def read(cls, folder: Path) -> Self:
        if folder.name == "runs.csv":
            folder = folder.parent
        for name in ("runs.csv", "provenance.json"):
            if not (folder / name).is_file():
                raise InputError(f"{folder} has no {name}. Name a folder such as results/paper.")
        try:
            provenance = read_json(folder / "provenance.json")
            if provenance["format"] not in _FORMATS:
                raise InputError(f"format {provenance['format']} needs a newer shufflelab")
            text = provenance["text_columns"]
            runs = pd.read_csv(
                folder / "runs.csv",
                dtype=dict.fromkeys(text, object),
                keep_default_na=False,
                na_values=[""],
            )
            for column in text:
                runs[column] = runs[column].map(unguard, na_action="ignore")
        except (ValueError, KeyError) as error:
            raise InputError(f"Cannot read the results in {folder}: {error}.") from None
        return cls(runs, provenance, folder)

    @property
    def name(self) -> str:
        return self.provenance["name"]

    @property
    def study(self) -> dict[str, Any]:
        return self.provenance["study"]

    @property
    def ok(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] == "ok"]

    @property
    def failed(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] != "ok"]
