"""Averaging a figure or a table over some axes of its grid."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan
from typing import NamedTuple

import pandas as pd

from shufflelab.analysis.columns import Kind
from shufflelab.analysis.pairing import series_of, with_series
from shufflelab.analysis.sweep import Sweep, axis_text, series_labels
from shufflelab.common.words import in_a_row, sentences

_MOST_NAMED = 4


def pool(kind: Kind, sweep: Sweep, names: Sequence[str]) -> Sweep:
    """The grid without these axes, so that each of its points holds the runs at all their values.

    Averages over different values could not be compared. So a value at which some learner was not
    run, as with `up_to`, is left out for all of them. That may leave no runs.
    """
    runs = sweep.runs
    known = [*sweep.axes, *sweep.parameters]
    names = [name for name in names if name in known and runs[name].nunique() > 1]
    if not names:
        return sweep
    axes = [name for name in sweep.axes if name not in names]
    over = [name for name in names if name in sweep.axes]
    note = f"Pooled over {in_a_row(map(kind.words, names))}."
    if over:
        series = series_labels(runs, sweep.parameters)
        is_shared = _is_shared(runs.assign(series=series), [*axes, "series"], over)
        note = sentences(note, _left_out(kind, runs[over], is_shared))
        runs = runs[is_shared]
    # Without their values, a learner's settings are one series.
    runs = runs.assign(**{name: nan for name in names if name in sweep.parameters})
    parameters = [name for name in sweep.parameters if name not in names]
    return replace(sweep, runs=runs, axes=axes, parameters=parameters, pooled=names, note=note)


def _is_shared(runs: pd.DataFrame, cell_keys: list[str], over: list[str]) -> pd.Series:
    """For each run, whether every cell has runs at its values of the axes pooled `over`."""
    cells = runs.groupby(cell_keys, dropna=False).ngroup()
    values = runs.groupby(over, dropna=False).ngroup()
    return cells.groupby(values).transform("nunique") == cells.nunique()


def _left_out(kind: Kind, points: pd.DataFrame, is_kept: pd.Series) -> str:
    """Name first the values that are left out altogether, and then what remains, point by point."""
    kept, rest = points[is_kept], points[~is_kept].drop_duplicates()
    named = []
    for axis in points if len(kept) else ():
        is_gone = ~rest[axis].isin(kept[axis])
        named += [{axis: value} for value in rest.loc[is_gone, axis].unique().tolist()]
        rest = rest[~is_gone]
    places = [
        ", ".join(f"{kind.words(axis)} = {axis_text(value)}" for axis, value in point.items())
        for point in [*named, *rest.to_dict("records")]
    ]
    if len(places) > _MOST_NAMED:
        places[_MOST_NAMED:] = [f"{len(places) - _MOST_NAMED:,} more"]
    return f"Left out, as not every learner ran there: {'; '.join(places)}." if places else ""


class Comparison(NamedTuple):
    """Some learners and their baseline, which need not be among them, pooled alike."""

    sweep: Sweep
    """With the runs of both."""
    shown: pd.DataFrame
    """The learners' runs, with the column `series`."""
    series: list[str]
    """The learners' series, in the order in which they were asked for."""
    baseline: str | None
    """The baseline's series: of a learner with a grid, the first."""


def compare(
    kind: Kind, sweep: Sweep, learners: Sequence[str], baseline: str | None, names: Sequence[str]
) -> Comparison:
    """Pool `learners` and `baseline` over the axes `names`. Other learners have no say in it."""
    before = with_series(sweep.runs)
    wanted = series_of(before, learners, "learners")
    references = series_of(before, [baseline], "baseline") if baseline else []
    is_used = before["series"].isin([*wanted, *references])
    sweep = pool(kind, replace(sweep, runs=sweep.runs[is_used]), names)
    runs = with_series(sweep.runs)
    unpooled = before.loc[runs.index, "series"]
    renamed = dict(zip(unpooled, runs["series"], strict=True))
    series = list(dict.fromkeys(renamed[name] for name in wanted if name in renamed))
    reference = renamed.get(references[0]) if references else None
    return Comparison(sweep, runs[unpooled.isin(wanted)], series, reference)
