"""Making, checking and warming up the classifier that a run names."""

import inspect
import json
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import JsonValue

from shufflelab.analysis.columns import no_direction
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.importing import resolve
from shufflelab.common.tracebacks import describe
from shufflelab.evaluation.settings import FitSettings


def make_estimator(
    path: str, params: dict[str, JsonValue], seed: int = 0, holder: int | None = None
) -> Any:
    """Call `module:name` with `params`, and set each `random_state` that is unset to `seed`.

    A parameter that `module:name` does not take, such as `svc__C`, is set on what it returns.
    Each of our learners of one pattern in it is told that the class `holder` holds the pattern,
    unless it has a `positive_label` already.
    """
    # It loads scikit-learn, which takes most of the time of a check that makes no learner.
    from shufflelab.learners.base import PatternLearner

    maker = resolve(path)
    later = _not_taken(maker, params)
    estimator = maker(**{name: value for name, value in params.items() if name not in later})
    if later:
        _set_parameters(estimator, later, maker)
    if not hasattr(estimator, "get_params"):
        return estimator
    parameters = estimator.get_params()
    unseeded = [
        name
        for name, value in parameters.items()
        if name.endswith("random_state")
        and name not in params
        and (value is None or _is_builtin(path))
    ]
    estimator.set_params(**dict.fromkeys(unseeded, seed))
    for part in (estimator, *parameters.values()):
        if isinstance(part, PatternLearner) and part.positive_label is None:
            part.positive_label = holder
    return estimator


class _UnknownParameterError(InputError):
    """Neither the learner's class or function takes it, nor the classifier that it returns."""


def _not_taken(maker: Any, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
    accepted = inspect.signature(maker).parameters if params else {}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        return {}
    return {name: value for name, value in params.items() if name not in accepted}


def _set_parameters(estimator: Any, params: dict[str, JsonValue], maker: Any) -> None:
    known = estimator.get_params() if hasattr(estimator, "get_params") else {}
    for name, value in params.items():
        if name not in known:
            names = [*inspect.signature(maker).parameters, *known]
            hint = suggestion(name, names) if names else "It takes none."
            raise _UnknownParameterError(f"has no parameter {name!r}. {hint}")
        # YAML has no tuples, and scikit-learn refuses a list for one such as ngram_range.
        is_tuple = isinstance(known[name], tuple) and isinstance(value, list)
        estimator.set_params(**{name: tuple(value) if is_tuple else value})  # type: ignore[arg-type]


def check_learner(settings: FitSettings) -> None:
    """Refuse a run's learner if it cannot be made, with any of the values that are tuned."""
    for choice in settings.choices():
        check_estimator(settings.learner, settings.params | choice)
    if settings.tune_metric:
        from shufflelab.evaluation.metrics import with_direction

        if not (metric := with_direction(settings.tune_metric)).direction:
            raise InputError(f"tune_metric: {no_direction(metric.name)}.")


def check_class_count(settings: FitSettings, classes: int) -> None:
    """Refuse a built-in learner of two classes where the corpus has more."""
    if classes > 2 and _is_builtin(settings.learner):
        model = make_estimator(settings.learner, settings.params)
        tags = model.__sklearn_tags__().classifier_tags
        if tags and not tags.multi_class:
            raise InputError(
                f"learners: {type(model).__name__} takes two classes, but the corpus has "
                f"{classes}. Set corpus.positive to learn one class against the rest."
            )


def warm_up_learner(settings: FitSettings) -> None:
    """Import and compile all that fitting a run's learner needs, before it is timed."""
    if settings.tune:
        import sklearn.model_selection  # noqa: F401
    if settings.tune_metric:
        import shufflelab.evaluation.metrics  # noqa: F401
    for choice in settings.choices():
        warm_up_estimator(settings.learner, settings.params | choice)


def check_estimator(path: str, params: dict[str, JsonValue]) -> None:
    """Raise `InputError` unless `module:name` gives a classifier with these parameters."""
    _check(path, json.dumps(params))


def warm_up_estimator(path: str, params: dict[str, JsonValue]) -> None:
    """Import a learner before it is timed, and compile it if it is built in."""
    _warm_up(path, json.dumps(params))


@cache
def _check(path: str, params_json: str) -> None:
    # Imported late, so that a new entry there discards no runs.
    from shufflelab.evaluation.registry import is_sure_to_work

    params, name = json.loads(params_json), path.partition(":")[2]
    if is_sure_to_work(path, params):
        return
    try:
        maker = resolve(path)
        accepted = inspect.signature(maker).parameters
    except SystemExit:
        raise InputError(
            f"learners: cannot import {path}: its module calls sys.exit when it is imported. "
            'Move that code under `if __name__ == "__main__":`.'
        ) from None
    except Exception as error:
        raise InputError(f"learners: cannot import {path}: {describe(error)}") from None
    for key in _not_taken(maker, params):
        # A misspelt name of a parameter that has no default would be reported as its absence.
        if any(
            each.default is each.empty and each.name not in params for each in accepted.values()
        ):
            hint = suggestion(key, accepted)
            raise InputError(f"learners: {name} has no parameter {key!r}. {hint}")
    try:
        estimator = make_estimator(path, params)
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError("it needs the methods fit and predict.")
        if _is_builtin(path) and hasattr(estimator, "_check_parameters"):
            estimator._check_parameters()
    except _UnknownParameterError as error:
        raise InputError(f"learners: {name} {error}") from None
    except InputError as error:
        raise InputError(f"learners: {name}: {error}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"learners: making {name} raised {describe(error)}") from None


@cache
def _warm_up(path: str, params_json: str) -> None:
    estimator = make_estimator(path, json.loads(params_json), holder=1)
    if _is_builtin(path):
        # This sample reaches every compiled loop. No learner can stop early on it, because "aab"
        # has both labels, and the first string is long enough for the kernel's widest integers.
        strings = ["abc" * 15, "acb", "cab", "abb", "bca", "cba", "bac", "baa", "aab", "aab"]
        with suppress(InputError):
            estimator.fit(strings * 4, [1, 1, 1, 1, 0, 0, 0, 0, 1, 0] * 4).predict(strings[1:])


def _is_builtin(path: str) -> bool:
    return path.startswith("shufflelab.learners.")
