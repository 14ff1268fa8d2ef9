"""Fitted exponents: how the time to fit grows along an axis."""

from collections.abc import Iterator

import pandas as pd

from shufflelab.analysis.exponents import exponents, largest_sizes
from shufflelab.analysis.sweep import Sweep, series_labels
from shufflelab.reporting.contents import Table

_SYMBOLS = {"train_size": "N", "n": "n", "alphabet": "s"}


def _rows(sweep: Sweep) -> Iterator[tuple[str, str, str, int]]:
    """Along each axis with enough values, at the largest training size that a learner has."""
    for axis in (name for name in _SYMBOLS if name in sweep.axes):
        if set(sweep.axes) - {axis, "train_size"}:
            continue
        labels = series_labels(sweep.runs, sweep.parameters)
        for learner, runs in sweep.runs.groupby(labels, sort=False):
            if axis != "train_size":
                runs = runs[runs["train_size"] == runs["train_size"].max()]
            times = largest_sizes(runs, axis, "fit_seconds")
            if learner == "majority" or times is None:
                continue
            if len(fitted := exponents(times).dropna()):
                span = f"{_SYMBOLS[axis]} = {times.columns[0]:,.0f} to {times.columns[-1]:,.0f}"
                mean = f"{fitted.mean():.2f}" + (
                    f" ± {fitted.sem():.2f}" if len(fitted) > 1 else ""
                )
                yield learner, span, mean, len(fitted)


def growth_table(sweeps: list[Sweep]) -> Iterator[Table]:
    """`tables/growth`, if an axis has enough values."""
    if rows := [row for sweep in sweeps for row in _rows(sweep)]:
        frame = pd.DataFrame(rows, columns=["learner", "along", "exponent", "repeats"])
        caption = (
            "The slope of log time against log size, mean ± standard error, for N strings of "
            "length n over s symbols. The target grows with n unless target_length is fixed."
        )
        yield Table("growth", "Growth of the time to fit", caption, frame)
