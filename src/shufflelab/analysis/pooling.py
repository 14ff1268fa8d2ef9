"""The axes that a verdict pools, in words."""

import pandas as pd

from shufflelab.analysis.pairing import data_columns, parameter_columns
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import axis_text
from shufflelab.common.words import in_a_row

_MOST_LISTED = 20


def pooled_axes(results: Results, runs: pd.DataFrame) -> str:
    """Each axis that has several values in these runs, with them: `n (16, 24) and noise (0, 0.1)`.

    An axis that usually follows from others is left out only where it does.
    """
    axes = [*data_columns(results), *parameter_columns(runs)]
    values = {axis: _values(results, runs, axis) for axis in dict.fromkeys(axes)}
    varying = [axis for axis in values if len(values[axis]) > 1]
    named = [axis for axis in varying if not results.kind.axis(axis).is_implied]
    for axis in varying:
        if axis not in named and _points(runs, [*named, axis]) > _points(runs, named):
            named.append(axis)
    return in_a_row(f"{axis} ({_listed(values[axis])})" for axis in named)


def _values(results: Results, runs: pd.DataFrame, axis: str) -> list[str]:
    """Those that ran. An axis that a learner lacks is not pooled for it."""
    method = results.kind.method
    parts = [part for _, part in runs.groupby(method)] if method in runs else [runs]
    varied = [part[axis] for part in parts if part[axis].nunique(dropna=False) > 1]
    return list(dict.fromkeys(axis_text(value) for cells in varied for value in cells.unique()))


def _points(runs: pd.DataFrame, axes: list[str]) -> int:
    return len(runs[axes].drop_duplicates()) if axes else 1


def _listed(values: list[str]) -> str:
    if len(values) <= _MOST_LISTED:
        return ", ".join(values)
    return f"{', '.join(values[:3])} and {len(values) - 3:,} more"
