"""A grid of a study of learners: which axes vary, and averages over repeats."""

import re
from dataclasses import dataclass

import pandas as pd

from shufflelab.analysis.results import Results


@dataclass(frozen=True)
class Sweep:
    name: str
    runs: pd.DataFrame
    axes: list[str]
    """The grid's axes with more than one value."""
    parameters: list[str]
    """The `param_` columns. Each applies to some learners only."""

    def file_name(self, stem: str) -> str:
        return f"{stem}-{self.name}" if self.name else stem

    def title(self, text: str) -> str:
        return f"{text} ({self.runs['grid'].iloc[0]})" if self.name else text


def sweeps(results: Results) -> list[Sweep]:
    found: list[Sweep] = []
    for grid, axes in results.provenance["notes"]["axes"].items():
        runs = results.runs[results.runs["grid"] == grid] if grid else results.runs
        name = re.sub(r"[^a-z0-9]+", "-", grid.lower()).strip("-")[:40]
        if grid and (not name or any(name == other.name for other in found)):
            name += f"_{len(found) + 1}"
        parameters = [c for c in runs.columns if c.startswith("param_") and runs[c].notna().any()]
        if len(runs):
            found.append(Sweep(name, runs, axes, parameters))
    return found


def averages(runs: pd.DataFrame, keys: list[str], measures: list[str]) -> pd.DataFrame:
    """For each combination of the keys: its runs, how many are missing, and statistics."""
    groups = runs.assign(failed=runs["status"] != "ok").groupby(keys, sort=False, dropna=False)
    columns = {"runs": groups.size(), "missing": groups["failed"].sum()}
    for measure in measures:
        values = groups[measure]
        columns |= {
            f"{measure}_median": values.median(),
            f"{measure}_q1": values.quantile(0.25),
            f"{measure}_q3": values.quantile(0.75),
            f"{measure}_mean": values.mean(),
            f"{measure}_sem": values.sem(),
        }
    return pd.DataFrame({name: column.to_numpy() for name, column in columns.items()},
                        index=columns["runs"].index).reset_index()  # fmt: skip


def series_labels(frame: pd.DataFrame, parameters: list[str]) -> pd.Series:
    """Each row's learner, with the values of its swept parameters."""
    labels = []
    for learner, *values in frame[["learner", *parameters]].itertuples(index=False):
        settings = [
            f"{name.removeprefix('param_')} = {axis_text(value)}"
            for name, value in zip(parameters, values, strict=True)
            if pd.notna(value)
        ]
        labels.append(f"{learner} ({', '.join(settings)})" if settings else learner)
    return pd.Series(labels, index=frame.index, dtype=object)


def axis_text(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
