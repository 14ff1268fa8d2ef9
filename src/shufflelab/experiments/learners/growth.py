"""Fitted exponents: how the time to fit grows along an axis."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shufflelab.analysis.sweep import Sweep, series_labels
from shufflelab.reporting.contents import Table

_SYMBOLS = {"train_size": "N", "n": "n", "alphabet": "s"}
# Fixed costs flatten the small end, so only the largest values are fitted.
_POINTS = 4


@dataclass(frozen=True)
class Growth:
    learner: str
    symbol: str
    sizes: list[int]
    exponents: NDArray[np.float64]
    """The slope of log time against log size in each repeat; NaN where a run is missing."""


def growths(sweep: Sweep) -> Iterator[Growth]:
    """Along each axis with enough values, at the largest training size that a learner has."""
    for axis in (name for name in _SYMBOLS if name in sweep.axes):
        if set(sweep.axes) - {axis, "train_size"}:
            continue
        labels = series_labels(sweep.runs, sweep.parameters)
        for learner, runs in sweep.runs.groupby(labels, sort=False):
            if axis != "train_size":
                runs = runs[runs["train_size"] == runs["train_size"].max()]
            runs = runs.assign(size=runs[axis].map(len) if axis == "alphabet" else runs[axis])
            if learner == "majority" or runs.duplicated(["repeat", "size"]).any():
                continue
            times = runs.pivot(index="repeat", columns="size", values="fit_seconds")
            if times.shape[1] >= _POINTS:
                times = times.iloc[:, -_POINTS:]
                logs = np.log(times.columns.to_numpy(float))
                centred = logs - logs.mean()
                slopes = np.log(times.to_numpy(float)) @ centred / (centred @ centred)
                yield Growth(learner, _SYMBOLS[axis], list(map(int, times.columns)), slopes)


def growth_table(sweeps: list[Sweep]) -> Iterator[Table]:
    rows = [
        (
            growth.learner,
            f"{growth.symbol} = {growth.sizes[0]:,} to {growth.sizes[-1]:,}",
            f"{exponents.mean():.2f}" + f" ± {exponents.sem():.2f}" * (len(exponents) > 1),
            len(exponents),
        )
        for sweep in sweeps
        for growth in growths(sweep)
        if len(exponents := pd.Series(growth.exponents).dropna())
    ]
    if rows:
        frame = pd.DataFrame(rows, columns=["learner", "along", "exponent", "repeats"])
        caption = (
            "The slope of log time against log size, mean ± standard error, for N strings of "
            "length n over s symbols. The target grows with n unless target_length is fixed."
        )
        yield Table("growth", "Growth of the time to fit", caption, frame)
