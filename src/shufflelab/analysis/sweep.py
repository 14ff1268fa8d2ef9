"""A grid of a study of learners: which axes vary, and averages over repeats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from shufflelab.analysis.columns import is_of_learner
from shufflelab.analysis.designs import estimate_of, independent_values, labelled_parts, values_of
from shufflelab.analysis.results import Results, corpus_cells

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sweep:
    name: str
    runs: pd.DataFrame
    axes: list[str]
    """The grid's axes with more than one value."""
    parameters: list[str]
    """The `param_` columns, which apply to some learners only, and `study` if there are several."""
    pooled: Sequence[str] = ()
    """The axes and parameters that are averaged over, and so are in neither list."""
    note: str = ""
    """What was pooled, and what was left out for it, in words."""

    @property
    def grid(self) -> str:
        """The grid's name as the study spells it; `name` is its spelling in paths."""
        return str(self.runs["grid"].iloc[0]) if self.name else ""

    @property
    def labels(self) -> dict[str, str]:
        """Words for the axes whose usual ones would mislead here."""
        sizes = self.runs.reindex(columns=["train_size", "train_strings"]).max()
        is_share = sizes["train_size"] <= 1 < sizes["train_strings"]
        return {"train_size": "share of the training strings"} if is_share else {}

    def file_name(self, stem: str) -> str:
        return f"{stem}-{self.name}" if self.name else stem

    def title(self, text: str) -> str:
        return f"{text} ({self.grid})" if self.name else text


def sweeps(results: Results) -> list[Sweep]:
    """The study's grids that have runs."""
    found: list[Sweep] = []
    grids = results.record.notes.axes
    names = file_names(grid.lower().replace("_", "-") for grid in grids)
    for (grid, axes), name in zip(grids.items(), names, strict=True):
        runs = results.runs[results.runs["grid"] == grid] if grid else results.runs
        parameters = [c for c in runs.columns if is_of_learner(c) and runs[c].notna().any()]
        if len(runs):
            found.append(Sweep(name if grid else "", runs, axes, parameters))
    return found


def describe_data(results: Results, runs: pd.DataFrame) -> str:
    """The corpora that these runs used, in words."""
    notes = results.record.notes
    described: list[str] = []
    for grid, name in dict.fromkeys(corpus_cells(runs)):
        corpora = notes.corpora_by_grid.get(grid, notes.corpora)
        # A run names its corpus only if its grid lists any.
        described += [corpora[name]] if name else corpora.values()
    return "; ".join(dict.fromkeys(described))


def file_names(names: Iterable[str]) -> list[str]:
    """For each name, a spelling that is safe in a path and in LaTeX, and unique in any case."""
    spelt: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        safe = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:40]
        while not safe or safe.lower() in spelt:
            safe += f"_{number}"
        spelt[safe.lower()] = safe
    return list(spelt.values())


def averages(
    results: Results, runs: pd.DataFrame, keys: list[str], measures: list[str]
) -> pd.DataFrame:
    """For each combination of the keys: its runs, how many of them failed, and statistics.

    MEASURE_missing counts the runs without a value, whether they failed or it is undefined.
    """
    groups = runs.assign(failed=runs["status"] != "ok").groupby(keys, sort=False, dropna=False)
    columns = {"runs": groups.size(), "missing": groups["failed"].sum()}
    labelled = dict(labelled_parts(results, runs, keys))
    for measure in measures:
        values = groups[measure]
        errors = values.sem().astype(float)
        for number, part in labelled.items():
            errors.iloc[number] = estimate_of(results, part, measure).standard_error
        columns |= {
            f"{measure}_median": values.median(),
            f"{measure}_q1": values.quantile(0.25),
            f"{measure}_q3": values.quantile(0.75),
            f"{measure}_mean": values.mean(),
            f"{measure}_sem": errors,
            f"{measure}_missing": groups.size() - values.count(),
        }
    arrays = {name: column.to_numpy() for name, column in columns.items()}
    return pd.DataFrame(arrays, columns["runs"].index).reset_index()


def pooled_averages(
    results: Results, runs: pd.DataFrame, keys: list[str], measure: str
) -> pd.DataFrame:
    """As `averages`, where the runs of a row differ in more than their repeat.

    The mean and its standard error count the independent values that a claim counts. Over data
    sets, each has one vote in every statistic, and `data_sets` says how many there are.
    """
    rows: list[dict[str, float]] = []
    for _, part in runs.groupby(keys, sort=False, dropna=False):
        present = part.assign(value=values_of(part, measure)).dropna(subset="value")
        if present.empty:
            rows.append({})
            continue
        found, units = estimate_of(results, part, measure), independent_values(results, present)
        is_over_data_sets = found.unit == "data set"
        values = units if is_over_data_sets else present["value"]
        row = {
            f"{measure}_median": values.median(),
            f"{measure}_q1": values.quantile(0.25),
            f"{measure}_q3": values.quantile(0.75),
            f"{measure}_mean": units.mean(),
            f"{measure}_sem": found.standard_error,
        }
        rows.append(row | ({"data_sets": len(units)} if is_over_data_sets else {}))
    return averages(results, runs, keys, [measure]).assign(**pd.DataFrame(rows))


def sample_complexity(
    runs: pd.DataFrame, keys: list[str], measure: str, error: float, share: float
) -> pd.DataFrame:
    """For each combination of the keys, the smallest `train_size` that is enough.

    A size is enough if `share` of its runs have at most this `error`; a run without a result has
    not. Where none is, `reached` is false and `train_size` is empty.
    """
    is_good = runs[measure] <= error
    by_size = runs.assign(is_good=is_good).groupby([*keys, "train_size"], sort=False, dropna=False)
    sizes = by_size["is_good"].mean().reset_index()
    enough = sizes["train_size"].where(sizes["is_good"] >= share - _ROUNDING)
    groups = sizes.assign(enough=enough).groupby(keys, sort=False, dropna=False)
    found = groups.agg(
        train_size=("enough", "min"),
        largest_tried=("train_size", "max"),
        best_share=("is_good", "max"),
    )
    return found.assign(reached=found["train_size"].notna()).reset_index()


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
    """A value of an axis. Runs that have none stand for all of its values."""
    if pd.isna(value):
        return "all"
    return f"{value:.12g}" if isinstance(value, float) else str(value)
