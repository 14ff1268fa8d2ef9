"""Making, checking and warming up the classifier that a run names."""

import inspect
import json
from contextlib import suppress
from functools import cache
from typing import Any

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.importing import resolve


def make_estimator(path: str, params: dict[str, Any], seed: int = 0) -> Any:
    """`path(**params)`, with `seed` for each `random_state` that `params` leaves alone."""
    estimator = resolve(path)(**params)
    if hasattr(estimator, "get_params"):
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.endswith("random_state")
            and name not in params
            and (value is None or _is_builtin(path))
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
    return estimator


def check_estimator(path: str, params: dict[str, Any]) -> None:
    _check(path, json.dumps(params))


def warm_up_estimator(path: str, params: dict[str, Any]) -> None:
    """Import the learner and, if it is ours, have its loops compiled."""
    _warm_up(path, json.dumps(params))


@cache
def _check(path: str, params_json: str) -> None:
    params, name = json.loads(params_json), path.partition(":")[2]
    try:
        accepted = inspect.signature(resolve(path)).parameters
    except Exception as error:
        raise InputError(f"learners: cannot import {path}: {error}") from None
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        for key in sorted(params.keys() - accepted.keys()):
            hint = suggestion(key, accepted) if accepted else "It takes none."
            raise InputError(f"learners: {name} has no parameter {key!r}. {hint}")
    try:
        estimator = make_estimator(path, params)
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError("it needs the methods fit and predict.")
        if _is_builtin(path):
            estimator._check_parameters()
    except (ValueError, TypeError) as error:
        raise InputError(f"learners: {name}: {error}") from None


@cache
def _warm_up(path: str, params_json: str) -> None:
    estimator = make_estimator(path, json.loads(params_json))
    if _is_builtin(path):
        # The last two strings contradict each other, so that no learner finishes early. The first
        # is long enough to need the kernel's wide counts.
        strings = ["abc" * 15, "acb", "cab", "abb", "bca", "cba", "bac", "baa", "aab", "aab"]
        with suppress(InputError):
            estimator.fit(strings * 4, [1, 1, 1, 1, 0, 0, 0, 0, 1, 0] * 4).predict(strings[1:])


def _is_builtin(path: str) -> bool:
    return path.startswith("shufflelab.learners.")
