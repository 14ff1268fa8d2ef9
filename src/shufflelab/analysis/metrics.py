"""Computing a study's `metrics`, from a run's confusion counts or from its fitted model."""

import inspect
import json
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import get_scorer, make_scorer

from shufflelab.analysis.run_columns import CONFUSION_COUNTS
from shufflelab.common.errors import InputError
from shufflelab.common.importing import resolve
from shufflelab.common.records import Row
from shufflelab.common.tracebacks import describe

Confusion = tuple[tuple[int, ...], ...]
_NAMES_OF_SCORES = ("y_score", "y_prob", "y_proba", "pred_decision")


class _Echo(ClassifierMixin, BaseEstimator):
    """Stands in for a model whose predictions are known: it is given them in place of strings."""

    def __init__(self, classes: int) -> None:
        self.classes = classes
        self.classes_ = np.arange(classes)

    def predict(self, predictions: NDArray[np.int64]) -> NDArray[np.int64]:
        return predictions


class _Scores(ClassifierMixin, BaseEstimator):
    """Shows a scorer any model as a classifier. One that has no scores gives its labels as such."""

    def __init__(self, model: Any, classes: int) -> None:
        self.model, self.classes = model, classes
        self.classes_ = getattr(model, "classes_", np.arange(classes))
        for method in ("predict", "predict_proba", "decision_function"):
            if hasattr(model, method):
                setattr(self, method, getattr(model, method))
        if not hasattr(model, "predict_proba") and not hasattr(model, "decision_function"):
            self.decision_function = self._labels_as_scores

    def _labels_as_scores(self, strings: Sequence[Any]) -> NDArray[Any]:
        labels = np.ravel(self.model.predict(strings)).astype(int)
        return labels if self.classes == 2 else np.eye(self.classes)[labels]


def confusion_of(row: Row) -> Confusion:
    """The confusion matrix that a run recorded, with a row for each true class."""
    if isinstance(text := row.get("confusion"), str):
        return tuple(map(tuple, json.loads(text)))
    counts = [int(row[name] or 0) for name in CONFUSION_COUNTS]
    return tuple(counts[:2]), tuple(counts[2:])


@cache
def from_confusion(name: str, confusion: Confusion) -> float | None:
    """A metric of the predicted labels, which the counts give back up to their order."""
    size = len(confusion)
    truth, predicted = np.divmod(np.repeat(np.arange(size * size), np.ravel(confusion)), size)
    return _apply(name, _Echo(size), predicted, truth)


def from_model(
    name: str, model: Any, strings: Sequence[Any], truth: NDArray[np.int64], classes: int
) -> float | None:
    """A metric that needs the model. None if it needs probabilities and the model has none."""
    scorer = _scorer(name)
    if not inspect.isfunction(scorer):
        model = _Scores(model, classes)
        wanted = np.atleast_1d(getattr(scorer, "_response_method", "predict"))
        if not any(hasattr(model, method) for method in wanted):
            return None
    return _apply(name, model, list(strings), truth)


def check_metric(name: str, needs_model: bool, classes: int = 2) -> None:
    """Refuse a metric that cannot be imported, or that fails on a small example."""
    scorer = _scorer(name)
    if needs_model:
        if ":" not in name:
            labels = np.arange(2 * classes) % classes
            from_model(name, DummyClassifier().fit(labels, labels), list(labels), labels, classes)
        return
    if inspect.isfunction(scorer) or getattr(scorer, "_response_method", "predict") != "predict":
        raise InputError(
            f"metrics: {name} needs the fitted model, so name the module that defines it, "
            "and not one that imports it."
        )
    example = 1 + 3 * np.eye(classes, dtype=int)
    from_confusion(name, tuple(map(tuple, example.tolist())))


@cache
def _scorer(name: str) -> Callable[..., Any]:
    """The metric as a function of a model, its input and the true labels."""
    if ":" not in name:
        return get_scorer(name)
    try:
        function = resolve(name)
        parameters = inspect.signature(function).parameters.values()
    except (Exception, SystemExit) as error:
        raise InputError(f"metrics: cannot import {name}: {describe(error)}") from None
    needed = [
        p.name for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD
    ]
    if len(needed) == 3:
        return function
    if len(needed) != 2 or needed[1] in _NAMES_OF_SCORES:
        raise InputError(
            f"metrics: {name} takes ({', '.join(needed)}). A metric takes (y_true, y_pred) or, "
            "if it needs scores, (model, strings, y_true)."
        )
    return make_scorer(function)


def _apply(name: str, model: Any, inputs: Any, truth: NDArray[np.int64]) -> float | None:
    scorer = _scorer(name)
    try:
        with warnings.catch_warnings():
            # A model that never predicts a class is an ordinary result here.
            warnings.simplefilter("ignore", UndefinedMetricWarning)
            warnings.filterwarnings("ignore", module="sklearn.metrics")
            value = scorer(model, inputs, truth)
    except ZeroDivisionError:
        # Such as a precision where nothing is predicted positive: undefined, so an empty cell.
        return None
    except (Exception, SystemExit) as error:
        if ":" not in name and "multiclass" in str(error).replace("_", ""):
            variant = f"{name}_ovr" if name == "roc_auc" else f"{name}_macro"
            raise InputError(f"metrics: {name} is for two classes. Use {variant}.") from None
        raise InputError(f"metrics: {name} raised {describe(error)}") from None
    if not isinstance(value, int | float | np.number | np.bool_):
        raise InputError(f"metrics: {name} must return a number, not {value!r:.60}.")
    return float(value) if isfinite(value) else None
