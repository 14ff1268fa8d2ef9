"""Fitting a learner and scoring it. Every study and `shufflelab learn` do it here."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.strings import String

Examples = tuple[Sequence[String], NDArray[Any]]
"""Strings and their classes, which are Booleans or the numbers 0, 1, 2 and so on."""


@dataclass(frozen=True)
class Predictions:
    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]
    seconds: float

    @property
    def error(self) -> float:
        return float(np.mean(self.predicted != self.truth))


@dataclass(frozen=True)
class Fit:
    model: Any
    seconds: float
    tests: dict[str, Predictions]

    @property
    def hypothesis(self) -> str | None:
        return str(self.model.hypothesis_) if hasattr(self.model, "hypothesis_") else None


def fit_and_score(model: Any, training: Examples, **tests: Examples) -> Fit:
    """Fit `model`, and let it label each of the named sets."""
    # Copies, so that a learner that edits its input cannot harm the next.
    strings, labels = list(training[0]), training[1].astype(int)
    classes = range(max(2, int(labels.max()) + 1))
    start = perf_counter()
    model.fit(strings, labels)
    seconds = round(perf_counter() - start, 7)
    return Fit(model, seconds, {name: _predict(model, tests[name], classes) for name in tests})


def _predict(model: Any, examples: Examples, classes: range) -> Predictions:
    strings, truth = list(examples[0]), examples[1].astype(np.int64)
    start = perf_counter()
    predicted = np.ravel(model.predict(strings))
    seconds = round(perf_counter() - start, 7)
    if predicted.shape != truth.shape or not np.isin(predicted, classes).all():
        allowed = "0 or 1" if len(classes) == 2 else f"from 0 to {classes[-1]}"
        raise InputError(f"predict must return one label, {allowed}, for each string.")
    return Predictions(truth, predicted.astype(np.int64), seconds)
