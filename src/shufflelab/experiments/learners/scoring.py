"""The columns that follow from what a run kept, so that adding a metric fits nothing again."""

from collections.abc import Sequence
from functools import partial

from shufflelab.analysis.columns import unseen_column
from shufflelab.analysis.held_out import Score, with_bootstrap
from shufflelab.analysis.predictions import CELL, Predictions
from shufflelab.common.records import Row
from shufflelab.entries.metrics import Metric

# The columns that every run on a labelled corpus may have.
_BUILT_IN: dict[str, Score] = {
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
        measures = self._lacking(row)
        if not measures and not has_fixed_test_set:
            return row
        packed = row.get(CELL)
        kept = Predictions.unpacked(str(packed)) if packed else Predictions.of_counts(row)
        key = packed or kept.confusion.tobytes(), has_fixed_test_set
        if key not in self._known:
            if kept.seen is not None and kept.seen.any():
                measures |= self._of_unseen(row)
            self._known[key] = {column: measure(kept) for column, measure in measures.items()}
            if has_fixed_test_set:
                own = {column: measure for column, measure in _BUILT_IN.items() if column in row}
                self._known[key][CELL] = with_bootstrap(kept, own | measures).packed()
        return row | self._known[key]

    def _lacking(self, row: Row) -> dict[str, Score]:
        return {m.column: partial(_score, m.name) for m in self._metrics if m.column not in row}

    def _of_unseen(self, row: Row) -> dict[str, Score]:
        """The scores without the test strings that training held. The run has the error's."""
        built_in: list[str] = [column for column in ("precision", "recall") if column in row]
        scores = {column: _BUILT_IN[column] for column in built_in} | self._lacking(row)
        return {unseen_column(name): partial(_on_unseen, score) for name, score in scores.items()}


def _on_unseen(score: Score, predictions: Predictions) -> float | None:
    unseen = predictions.unseen
    return score(unseen) if len(unseen.truth) else None


def _score(name: str, predictions: Predictions) -> float | None:
    from shufflelab.evaluation.metrics import score  # scikit-learn takes a second to load.

    return score(name, predictions)
