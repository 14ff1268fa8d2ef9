"""Fitting a learner and letting it label strings. Every study and `shufflelab learn` do it here."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter, process_time
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from shufflelab.analysis.columns import OWN_PREFIX
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.common.seeds import derive_seed, generator
from shufflelab.common.tracebacks import describe
from shufflelab.entries.metrics import Metric
from shufflelab.evaluation.estimators import make_estimator
from shufflelab.evaluation.settings import TUNING_FOLDS, FitSettings, parameter_cell
from shufflelab.language.strings import String
from shufflelab.learners.folds import (
    NO_GROUPING,
    Grouping,
    Rows,
    deal_folds,
    most_folds,
    stratified_order,
)

Parameters = dict[str, JsonValue]


class Examples(NamedTuple):
    """Strings and their classes, which are Booleans or the numbers 0, 1, 2 and so on."""

    strings: Sequence[String]
    labels: NDArray[Any]
    classes: int = 2
    grouping: Grouping = NO_GROUPING

    def take(self, rows: Rows) -> "Examples":
        strings = [self.strings[row] for row in rows]
        return Examples(strings, self.labels[rows], self.classes, self.grouping.take(rows))


@dataclass(frozen=True)
class Times:
    """Seconds on the clock, and seconds of work by all processors together."""

    wall: float = 0
    cpu: float = 0

    @classmethod
    def now(cls) -> "Times":
        """The work is that of all threads, and of the child processes that have finished."""
        used = os.times()
        return cls(perf_counter(), process_time() + used.children_user + used.children_system)

    def __add__(self, other: "Times") -> "Times":
        return Times(self.wall + other.wall, self.cpu + other.cpu)

    def __sub__(self, other: "Times") -> "Times":
        return Times(self.wall - other.wall, self.cpu - other.cpu)


@dataclass(frozen=True)
class Fit:
    """A fitted model, and the time that it took."""

    model: Any
    times: Times
    seed: int | None = None
    tuned: Parameters = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        return round(self.times.wall, 7)

    @property
    def time_columns(self) -> Row:
        return {"fit_seconds": self.seconds, "fit_cpu_seconds": round(self.times.cpu, 7)}

    @property
    def hypothesis(self) -> str | None:
        return str(self.model.hypothesis_) if hasattr(self.model, "hypothesis_") else None

    @property
    def columns(self) -> Row:
        """The hypothesis, the seed, the tuned parameters and the learner's own columns."""
        tuned = {f"tuned_{name}": parameter_cell(value) for name, value in self.tuned.items()}
        row = {"hypothesis": self.hypothesis, "learner_seed": self.seed}
        return row | tuned | _own_columns(self.model)


def learner_seed(seed: int, repeat: int) -> int:
    """The `random_state` of every learner in one repeat or fold."""
    return derive_seed(seed, "learner", repeat=repeat)


def training_order(labels: NDArray[Any], seed: int, repeat: int) -> Rows:
    """The order in which one repeat or fold trains on labelled strings, or on the first of them."""
    return stratified_order(labels, generator(seed, "train", repeat=repeat, n=None))


def fit_learner(
    settings: FitSettings,
    seed: int,
    training: Examples,
    prepare: Callable[[Any], None] | None = None,
) -> Fit:
    """Make a run's model, tune it if asked, and fit it. The time to fit includes the tuning.

    A learner of one pattern is told that class 1 holds it. `prepare` is called on each new model.
    """

    def make(choice: Parameters) -> Any:
        model = make_estimator(settings.learner, settings.params | choice, seed, holder=1)
        if prepare:
            prepare(model)
        return model

    start = Times.now()
    choice = _cross_validated(make, settings, training, seed) if settings.tune else {}
    tuning = Times.now() - start if settings.tune else Times()
    fitted = fit(make(choice), training)
    return Fit(fitted.model, fitted.times + tuning, seed, choice)


def fit(model: Any, training: Examples, **options: Any) -> Fit:
    # Copies, so that a learner that edits its input cannot harm the next.
    strings, labels = list(training.strings), training.labels.astype(int)
    start = Times.now()
    model.fit(strings, labels, **options)
    return Fit(model, Times.now() - start)


def predict(model: Any, examples: Examples) -> Predictions:
    truth, classes = examples.labels.astype(np.int64), examples.classes
    predicted = np.ravel(model.predict(list(examples.strings)))
    if predicted.shape != truth.shape or not np.isin(predicted, range(classes)).all():
        allowed = "0 or 1" if classes == 2 else f"from 0 to {classes - 1}"
        raise InputError(f"predict must return one label, {allowed}, for each string.")
    return Predictions(truth, predicted.astype(np.int64), classes)


def with_scores(predictions: Predictions, model: Any, strings: Sequence[String]) -> Predictions:
    """Add the model's decision values and probabilities, where it has them."""
    classes = predictions.classes
    # If training lacked a class, decision values have no place for it.
    knows_all = len(getattr(model, "classes_", range(classes))) == classes
    decisions = _answers(model, "decision_function", strings) if knows_all else None
    probabilities = probabilities_of(model, strings, classes)
    return replace(predictions, decisions=decisions, probabilities=probabilities)


def probabilities_of(
    model: Any, strings: Sequence[String], classes: int
) -> NDArray[np.float64] | None:
    """A column for each class, if the model gives them. One that training lacked gets zeros."""
    known = np.asarray(getattr(model, "classes_", range(classes)), int)
    given = _answers(model, "predict_proba", strings, columns=len(known))
    if given is None:
        return None
    probabilities = np.zeros((len(strings), classes))
    probabilities[:, known] = given
    return probabilities


def _answers(
    model: Any, method: str, strings: Sequence[String], columns: int | None = None
) -> NDArray[np.float64] | None:
    """None, with a warning, if the method fails. The model's labels are good without it."""
    if not hasattr(model, method):
        return None
    try:
        answers = np.asarray(getattr(model, method)(list(strings)), float)
    except Exception as error:
        fault = f"raised {describe(error)}"
    else:
        if columns and answers.shape != (len(strings), columns):
            fault = f"must give a row for each string and a column for each of {columns} classes"
        elif answers.shape[:1] != (len(strings),) or answers.ndim > 2:
            fault = "must give a number, or a row of numbers, for each string"
        elif columns is not None and not _are_probabilities(answers):
            fault = "must give numbers from 0 to 1"
        else:
            return answers
    warnings.warn(f"{method} {fault}, so it is not used.", stacklevel=1)
    return None


def _are_probabilities(answers: Any) -> bool:
    """NaN is none, but a sum that rounding took just past a limit is."""
    return bool(np.allclose(answers, answers.clip(0, 1), atol=1e-6))


def _cross_validated(
    make: Callable[[Parameters], Any], settings: FitSettings, training: Examples, seed: int
) -> Parameters:
    """The first of the choices with the fewest held-out errors, or the best mean `tune_metric`.

    `GridSearchCV` would not do, as a learner may be a function whose arguments are tuned.
    """
    count = min(TUNING_FOLDS, most_folds(training.labels, training.grouping))
    choices, metric, by_fold = settings.choices(), settings.tune_metric, []
    for fold in deal_folds(training.labels, count, seed, training.grouping) if count > 1 else ():
        kept, held_out = training.take(fold.train), training.take(fold.test)
        if len(fold.test) and len(np.unique(kept.labels)) > 1:
            by_fold.append([_loss(fit(make(c), kept).model, held_out, metric) for c in choices])
    losses = np.array(by_fold, float).reshape(-1, len(choices))
    if metric and len(losses) and np.isnan(losses).all():
        raise InputError(
            f"tune_metric: {metric.name} is undefined in every fold. "
            "If it needs probabilities, the learner must have predict_proba."
        )
    # A fold that can score no choice, as for want of a class, says nothing about them.
    totals = losses[~np.isnan(losses).all(axis=1)].sum(axis=0)
    return choices[np.nan_to_num(totals.round(12), nan=np.inf).argmin()]


def _loss(model: Any, held_out: Examples, metric: Metric | None) -> float | None:
    """Less is better."""
    predictions = predict(model, held_out)
    if not metric:
        return int(predictions.mistakes.sum())
    from shufflelab.evaluation.metrics import measure, needs_of, with_direction

    if needs_of(metric.name) == "scores":
        predictions = with_scores(predictions, model, held_out.strings)
    value = measure(metric.name, model, held_out.strings, predictions)
    return value if value is None or with_direction(metric).direction == "lower" else -value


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
