"""Fitting a learner and scoring it. Every study and `shufflelab learn` do it here."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from shufflelab.analysis.run_columns import CONFUSION_COUNTS, OWN_PREFIX
from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.experiments.learners.estimators import make_estimator
from shufflelab.experiments.learners.settings import TUNING_FOLDS, FitSettings, parameter_cell
from shufflelab.language.strings import String

Examples = tuple[Sequence[String], NDArray[Any]]
"""Strings and their classes, which are Booleans or the numbers 0, 1, 2 and so on."""
Parameters = dict[str, JsonValue]


@dataclass(frozen=True)
class Predictions:
    """A model's labels for a set of strings, beside the true ones."""

    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]
    seconds: float
    classes: int = 2

    @property
    def error(self) -> float:
        return float(np.mean(self.predicted != self.truth))

    @property
    def confusion(self) -> NDArray[np.int64]:
        """How many strings of each true class (row) got each label (column)."""
        size = max(self.classes, int(self.truth.max()) + 1)
        cells = np.bincount(self.truth * size + self.predicted, minlength=size * size)
        return cells.reshape(size, size)

    def columns(self, prefix: str = "") -> Row:
        """The confusion counts, and whether every string got the same label."""
        confusion = self.confusion
        row: Row
        if len(confusion) == 2:
            row = dict(zip(CONFUSION_COUNTS, confusion.ravel().tolist(), strict=True))
        else:
            row = {"confusion": json.dumps(confusion.tolist(), separators=(",", ":"))}
        row["predicts_one_class"] = int(self.predicted.min() == self.predicted.max())
        return {prefix + name: cell for name, cell in row.items()}


@dataclass(frozen=True)
class Fit:
    """A fitted model, the time that it took, and its predictions for each named set."""

    model: Any
    seconds: float
    tests: dict[str, Predictions]
    seed: int | None = None
    tuned: Parameters = field(default_factory=dict)

    @property
    def hypothesis(self) -> str | None:
        return str(self.model.hypothesis_) if hasattr(self.model, "hypothesis_") else None

    @property
    def columns(self) -> Row:
        """The hypothesis, the seed, the tuned parameters and the learner's own columns."""
        tuned = {f"tuned_{name}": parameter_cell(value) for name, value in self.tuned.items()}
        row = {"hypothesis": self.hypothesis, "learner_seed": self.seed}
        return row | tuned | _own_columns(self.model)


def fit_learner(
    settings: FitSettings,
    seed: int,
    training: Examples,
    prepare: Callable[[Any], None] | None = None,
    **tests: Examples,
) -> Fit:
    """Make a run's model, tune it if asked, fit it, and let it label each of the named sets.

    `prepare` is called on each new model. The time to fit includes the tuning.
    """

    def make(choice: Parameters) -> Any:
        model = make_estimator(settings.learner, settings.params | choice, seed)
        if prepare:
            prepare(model)
        return model

    start = perf_counter()
    choice = _cross_validated(make, settings.choices(), training, seed) if settings.tune else {}
    tuning_seconds = perf_counter() - start if settings.tune else 0
    fit = fit_and_score(make(choice), training, **tests)
    return replace(fit, seconds=round(fit.seconds + tuning_seconds, 7), seed=seed, tuned=choice)


def fit_and_score(
    model: Any, training: Examples, fit_options: Any = None, **tests: Examples
) -> Fit:
    """Fit `model`, and let it label each of the named sets. `fit_options` is a dict for `fit`."""
    # Copies, so that a learner that edits its input cannot harm the next.
    strings, labels = list(training[0]), training[1].astype(int)
    classes = max(2, int(labels.max()) + 1)
    start = perf_counter()
    model.fit(strings, labels, **(fit_options or {}))
    seconds = round(perf_counter() - start, 7)
    return Fit(model, seconds, {name: _predict(model, tests[name], classes) for name in tests})


def _predict(model: Any, examples: Examples, classes: int) -> Predictions:
    strings, truth = list(examples[0]), examples[1].astype(np.int64)
    start = perf_counter()
    predicted = np.ravel(model.predict(strings))
    seconds = round(perf_counter() - start, 7)
    if predicted.shape != truth.shape or not np.isin(predicted, range(classes)).all():
        allowed = "0 or 1" if classes == 2 else f"from 0 to {classes - 1}"
        raise InputError(f"predict must return one label, {allowed}, for each string.")
    return Predictions(truth, predicted.astype(np.int64), seconds, classes)


def _cross_validated(
    make: Callable[[Parameters], Any],
    choices: list[Parameters],
    training: Examples,
    seed: int,
) -> Parameters:
    """The first of the choices with the fewest held-out errors.

    `GridSearchCV` would not do, as a learner may be a function whose arguments are tuned.
    """
    from sklearn.model_selection import StratifiedKFold

    strings, labels = training
    sizes = np.unique(labels, return_counts=True)[1]
    if len(sizes) < 2 or np.sort(sizes)[-2] < 2:
        return choices[0]  # Some fold would train on one class.

    def part(rows: NDArray[np.intp]) -> Examples:
        return [strings[row] for row in rows], labels[rows]

    folds = StratifiedKFold(min(TUNING_FOLDS, np.sort(sizes)[-2]), shuffle=True, random_state=seed)
    mistakes = np.zeros(len(choices), int)
    for kept, held_out in folds.split(labels, labels):
        fitted_on, judged_on = part(kept), part(held_out)
        for index, choice in enumerate(choices):
            test = fit_and_score(make(choice), fitted_on, test=judged_on).tests["test"]
            mistakes[index] += np.count_nonzero(test.predicted != test.truth)
    return choices[mistakes.argmin()]


def _own_columns(model: Any) -> Row:
    given = model.result_columns() if hasattr(model, "result_columns") else {}
    if not isinstance(given, Mapping):
        raise InputError("result_columns must return a dict from names to numbers or text.")
    row: Row = {}
    for name, value in given.items():
        cell = value.item() if isinstance(value, np.generic) else value
        if not isinstance(cell, str | int | float | None):
            kind = type(value).__name__
            raise InputError(f"result_columns: {name!r} must be a number or text, not a {kind}.")
        row[f"{OWN_PREFIX}{name}"] = int(cell) if isinstance(cell, bool) else cell
    return row
