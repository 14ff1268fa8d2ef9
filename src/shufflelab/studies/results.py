"""A folder of results: `runs.csv` and `provenance.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json

_FORMATS = (1,)
_CIRCUMSTANCES = ("machine", "threads", "message")


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    provenance: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Results":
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
        return cls(runs, provenance)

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


def differences(first: Results, second: Results) -> list[str]:
    """How two results differ, times and machines aside; empty if they agree."""
    a, b = (results.runs.set_index("run_id") for results in (first, second))
    found = [
        f"{count:,} runs are only in the {which} results"
        for which, count in (("first", len(a.index.difference(b.index))),
                             ("second", len(b.index.difference(a.index))))
        if count
    ]  # fmt: skip
    shared = a.index.intersection(b.index)
    for column in a.columns.intersection(b.columns):
        if column in _CIRCUMSTANCES or column.endswith("seconds"):
            continue
        left, right = a.loc[shared, column], b.loc[shared, column]
        if left.dtype.kind == right.dtype.kind == "f":
            same = np.isclose(left, right, rtol=1e-9, atol=1e-12, equal_nan=True)
        else:
            same = ((left == right) | (left.isna() & right.isna())).to_numpy()
        if not same.all():
            run = shared[~same][0]
            example = f"{left[run]} against {right[run]} in run {run}"
            found.append(f"{column} differs in {(~same).sum():,} runs, such as {example}")
    return found
