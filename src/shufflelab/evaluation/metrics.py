"""Scoring predictions by a study's `metrics`."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import isfinite
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import get_scorer, make_scorer

from shufflelab.analysis.predictions import Array, Predictions
from shufflelab.common.errors import InputError
from shufflelab.common.importing import resolve
from shufflelab.common.tracebacks import describe
from shufflelab.entries.metrics import Metric

Needs = Literal["labels", "scores", "model"]
"""What a metric is computed from: the predicted labels, the model's scores, or the model itself."""

_SCORER: Any = type(get_scorer("accuracy"))
_METHODS = ("predict", "predict_proba", "decision_function")
_NAMES_OF_SCORES = ("y_score", "y_prob", "y_proba", "pred_decision")


class _KnownAnswers(ClassifierMixin, BaseEstimator):
    """Shows a scorer some predictions as a model. One without scores gives its labels as such."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions, self.classes_ = predictions, np.arange(predictions.classes)
        labels, decisions = predictions.predicted, predictions.decisions
        if decisions is None and predictions.probabilities is None:
            decisions = labels if predictions.classes == 2 else np.eye(predictions.classes)[labels]
        self._offer("predict", labels)
        self._offer("predict_proba", predictions.probabilities)
        self._offer("decision_function", decisions)

    def _offer(self, method: str, answers: Array | None) -> None:
        def answer(_strings: object) -> Array | None:
            return answers

        # scikit-learn tells scores from labels by the method's name.
        answer.__name__ = method
        if answers is not None:
            setattr(self, method, answer)


class _AskedError(Exception):
    """Its argument is the method that a scorer called."""


class _Listener(ClassifierMixin, BaseEstimator):
    """A model with these methods, each of which only says that it was called."""

    def __init__(self, methods: Iterable[str]) -> None:
        self.methods, self.classes_ = methods, np.arange(2)
        for method in methods:
            listen: Any = partial(self._tell, method)
            listen.__name__ = method
            setattr(self, method, listen)

    def _tell(self, method: str, _strings: object) -> None:
        raise _AskedError(method)


def _method_asked(scorer: Callable[..., Any], methods: Iterable[str] = _METHODS) -> str | None:
    """Which of a model's methods a scorer calls. None if it wants another."""
    try:
        scorer(_Listener(methods), [0, 1], [0, 1])
    except _AskedError as asked:
        return asked.args[0]
    except (AttributeError, ValueError):
        pass
    return None


def needs_of(name: str) -> Needs:
    """The user's module must be importable."""
    scorer = _scorer(name)
    if not isinstance(scorer, _SCORER):
        return "model"
    return "labels" if _method_asked(scorer) == "predict" else "scores"


def with_direction(metric: Metric) -> Metric:
    """A scorer of the user's has its own sign, so its higher values are better."""
    if metric.module and not metric.prefer and isinstance(_imported(metric.name), _SCORER):
        return metric.model_copy(update={"prefer": "higher"})
    return metric


def measure(
    name: str, model: Any, strings: Sequence[Any], predictions: Predictions
) -> float | None:
    """A metric of a model that has made these predictions for these strings."""
    if needs_of(name) == "model":
        return _apply(name, model, list(strings), predictions.truth)
    return score(name, predictions)


def score(name: str, predictions: Predictions) -> float | None:
    """A metric's value. None if it is undefined, or needs probabilities and there are none."""
    model = _KnownAnswers(predictions)
    offered = [method for method in _METHODS if hasattr(model, method)]
    if not _method_asked(_scorer(name), offered):
        return None
    return _apply(name, model, predictions.truth, predictions.truth)


def check_metric(name: str, classes: int = 2) -> None:
    """Refuse a metric that cannot be imported, or that fails on a small example."""
    if needs_of(name) == "model":
        return
    counts = 1 + 3 * np.eye(classes, dtype=int).ravel()
    truth, predicted = np.divmod(np.repeat(np.arange(classes**2), counts), classes)
    probabilities = (np.eye(classes)[predicted] + 1 / classes) / 2
    score(name, Predictions(truth, predicted, classes, probabilities=probabilities))


def _imported(name: str) -> Any:
    try:
        return resolve(name)
    except (Exception, SystemExit) as error:
        raise InputError(f"metrics: cannot import {name}: {describe(error)}") from None


def _scorer(name: str) -> Callable[..., Any]:
    """The metric as a function of a model, its input and the true labels."""
    if ":" not in name:
        return get_scorer(name)
    function = _imported(name)
    if isinstance(function, _SCORER):
        return function
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        raise InputError(f"metrics: {name} is neither a function nor a scorer.") from None
    needed = [
        key
        for key, each in parameters.items()
        if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
    ]
    if len(needed) == 3:
        return function
    if len(needed) != 2 or needed[1] in _NAMES_OF_SCORES:
        raise InputError(
            f"metrics: {name} takes ({', '.join(needed)}). A metric takes (y_true, y_pred) or, "
            "if it needs scores, (model, strings, y_true)."
        )
    return make_scorer(function)


def _apply(name: str, model: Any, inputs: Any, truth: Array) -> float | None:
    scorer = _scorer(name)
    try:
        with warnings.catch_warnings():
            # A model that never predicts a class is an ordinary result here.
            warnings.simplefilter("ignore", UndefinedMetricWarning)
            warnings.filterwarnings("ignore", module="sklearn.metrics")
            value = scorer(model, inputs, truth)
    except ZeroDivisionError:
        # Such as a precision where nothing is predicted positive.
        return None
    except (Exception, SystemExit) as error:
        lacks_a_class = len(set(truth.tolist())) < len(getattr(model, "classes_", ()))
        if isinstance(error, ValueError) and lacks_a_class:
            return None  # Such as the area under a curve, which needs them all.
        if ":" not in name and "multiclass" in str(error).replace("_", ""):
            variant = f"{name}_ovr" if name == "roc_auc" else f"{name}_macro"
            raise InputError(f"metrics: {name} is for two classes. Use {variant}.") from None
        raise InputError(f"metrics: {name} raised {describe(error)}") from None
    if not isinstance(value, int | float | np.number | np.bool_):
        raise InputError(f"metrics: {name} must return a number, not {value!r:.60}.")
    return float(value) if isfinite(value) else None
