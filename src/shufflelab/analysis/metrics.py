"""Scoring predictions by a study's `metrics`."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import get_scorer, make_scorer

from shufflelab.analysis.predictions import Array, Predictions
from shufflelab.common.errors import InputError
from shufflelab.common.importing import resolve
from shufflelab.common.tracebacks import describe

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


def score(name: str, predictions: Predictions) -> float | None:
    """A metric's value. None if it is undefined, or needs probabilities and there are none."""
    model, scorer = _KnownAnswers(predictions), _scorer(name)
    wanted = np.atleast_1d(getattr(scorer, "_response_method", "predict"))
    if not any(hasattr(model, method) for method in wanted):
        return None
    return _apply(name, model, predictions.truth, predictions.truth)


def score_model(name: str, model: Any, strings: Sequence[Any], truth: Array) -> float | None:
    """The value of a user's function of (model, strings, y_true)."""
    return _apply(name, model, list(strings), truth)


def is_scorer(name: str) -> bool:
    """Whether a user's metric is a scorer that they made. A scorer's higher values are better."""
    return hasattr(resolve(name), "_sign")


def check_metric(name: str, needs: str, classes: int = 2) -> None:
    """Refuse a metric that cannot be imported, or that fails on a small example."""
    scorer = _scorer(name)
    if needs == "model":
        return
    wants_scores = getattr(scorer, "_response_method", "predict") != "predict"
    if inspect.isfunction(scorer) or (wants_scores and needs == "labels"):
        raise InputError(
            f"metrics: {name} needs the fitted model, so name the module that defines it, "
            "and not one that imports it."
        )
    counts = 1 + 3 * np.eye(classes, dtype=int).ravel()
    truth, predicted = np.divmod(np.repeat(np.arange(classes**2), counts), classes)
    probabilities = (np.eye(classes)[predicted] + 1 / classes) / 2
    score(name, Predictions(truth, predicted, classes, probabilities=probabilities))


def _scorer(name: str) -> Callable[..., Any]:
    """The metric as a function of a model, its input and the true labels."""
    if ":" not in name:
        return get_scorer(name)
    try:
        function = resolve(name)
        parameters: Mapping[str, Any] = inspect.signature(function).parameters
    except (Exception, SystemExit) as error:
        raise InputError(f"metrics: cannot import {name}: {describe(error)}") from None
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
