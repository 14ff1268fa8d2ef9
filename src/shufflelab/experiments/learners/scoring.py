"""The columns that follow from what a run kept, so that adding a metric fits nothing again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from shufflelab.analysis.metric_entries import Metric
from shufflelab.analysis.predictions import CELL, Array, Predictions
from shufflelab.common.records import Row

Measure = Callable[[Predictions], float | None]

_RESAMPLES = 200
# The columns that every run on a labelled corpus may have.
_BUILT_IN: dict[str, Measure] = {
    "test_error": lambda predictions: predictions.error,
    "precision": Predictions.precision,
    "recall": Predictions.recall,
    "unseen_error": lambda predictions: predictions.unseen_error,
}


class Scoring:
    """Scores the runs of one study. Repeats of a learner with no seed are scored once."""

    def __init__(self, metrics: Sequence[Metric]) -> None:
        self._metrics = metrics
        self._known: dict[object, Row] = {}

    def __call__(self, row: Row, has_fixed_test_set: bool) -> Row:
        """The row with each metric that it lacks. On a fixed test set, its bootstrap is added."""
        measures = {m.column: partial(_score, m.name) for m in self._metrics if m.column not in row}
        if not measures and not has_fixed_test_set:
            return row
        packed = row.get(CELL)
        kept = Predictions.unpacked(str(packed)) if packed else Predictions.of_counts(row)
        key = packed or kept.confusion.tobytes(), has_fixed_test_set
        if key not in self._known:
            self._known[key] = {column: measure(kept) for column, measure in measures.items()}
            if has_fixed_test_set:
                own = {column: measure for column, measure in _BUILT_IN.items() if column in row}
                wanted: dict[str, Measure] = {**own, **measures}
                self._known[key][CELL] = replace(kept, resampled=_bootstrap(kept, wanted)).packed()
        return row | self._known[key]


def _score(name: str, predictions: Predictions) -> float | None:
    from shufflelab.analysis.metrics import score  # scikit-learn takes a second to load.

    return score(name, predictions)


def _bootstrap(kept: Predictions, measures: dict[str, Measure]) -> dict[str, Array]:
    """Each measure on resamples of the test strings' groups, which are the same for every run.

    Each group is taken a Poisson number of times that depends on nothing but its number. So runs
    that test on different parts of one file agree on the groups that they share.
    """
    assert kept.groups is not None
    values, places = np.empty((len(measures), _RESAMPLES)), np.arange(len(kept.groups))
    for index in range(_RESAMPLES):
        times = np.random.default_rng(index).poisson(size=kept.groups.max() + 1)[kept.groups]
        resample = kept.take(np.repeat(places, times))
        values[:, index] = [each(resample) if times.any() else None for each in measures.values()]
    return dict(zip(measures, values, strict=True))
