"""One run of a study of learners: draw the data, fit, predict and score."""

import json
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from shufflelab.analysis import kept_models
from shufflelab.analysis.predictions import CELL, Predictions
from shufflelab.common.errors import InputError
from shufflelab.common.records import Record, Row
from shufflelab.entries.metrics import Metric
from shufflelab.evaluation.estimators import (
    check_class_count,
    check_learner,
    warm_up_learner,
)
from shufflelab.evaluation.fitting import (
    Examples,
    Fit,
    fit_learner,
    learner_seed,
    predict,
    with_scores,
)
from shufflelab.experiments.learners.recovery import judgement
from shufflelab.experiments.learners.settings import LearnerSettings, Point
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.language.models import PatternModel

SETTINGS = LearnerSettings

Made = TypeVar("Made")
_latest: dict[type, tuple[str, Any, Any]] = {}
_checked: tuple[Any, set[str]] = None, set()


def splitter_of(name: str) -> Any:
    """The module that draws a corpus's strings.

    It is loaded late, so that an edit to one discards no runs of the others.
    """
    match name:
        case "text":
            from shufflelab.experiments.learners.splits import text

            return text
        case "drawn":
            from shufflelab.experiments.learners.splits import drawn

            return drawn
        case "automaton":
            from shufflelab.experiments.learners.splits import automaton

            return automaton
    from shufflelab.experiments.learners.splits import labelled

    return labelled


def check(settings: LearnerSettings, corpus: Any) -> None:
    check_learner(settings)
    point = settings.point
    is_built = settings.splitter != "drawn" or point.target_in_corpus
    if corpus is None and is_built:
        return
    splitter = splitter_of(settings.splitter)
    try:
        _check_once(splitter, point, corpus)
        if settings.splitter == "labelled":
            check_class_count(settings, splitter.class_count(corpus))
    except InputError as error:
        raise InputError(f"{error} This is in the corpus {settings.corpus_name!r}.") from None


def _check_once(splitter: Any, point: Point, corpus: Any) -> None:
    """All learners at a point have the same data, whose check may have to label a whole text."""
    global _checked
    if _checked[0] is not corpus:
        _checked = corpus, set()
    if repr(point) not in _checked[1]:
        splitter.check(point, corpus)
        _checked[1].add(repr(point))


def warm_up(settings: LearnerSettings, corpus: Any) -> None:
    warm_up_learner(settings)
    split_of(settings, corpus)


def _reused(key: Record, corpus: Any, make: Callable[[], Made]) -> Made:
    """What was made for the latest key of this type, if that had the same values and corpus."""
    # Keys are compared as text, in which a train_size of 1 is not 1.0.
    text, known = repr(key), _latest.get(type(key))
    if known is None or known[0] != text or known[1] is not corpus:
        _latest[type(key)] = known = text, corpus, make()
    return known[2]


def split_of(settings: LearnerSettings, corpus: Any) -> Split:
    """The run's data. Runs at one point follow each other, and get the same."""
    splitter = splitter_of(settings.splitter)
    return _reused(settings.point, corpus, lambda: splitter.split(settings.point, corpus))


def fit_on(settings: LearnerSettings, split: Split) -> Fit:
    """The run's seeded model."""
    seed = learner_seed(settings.point.seed, settings.point.repeat)
    return fit_learner(settings, seed, _training(split))


def _shared_fit(settings: LearnerSettings, corpus: Any, split: Split) -> Fit:
    """The run's model. Runs that differ only in `test_n` follow each other, and get the same."""
    if not settings.point.test_n:
        return fit_on(settings, split)
    return _reused(settings.training, corpus, lambda: fit_on(settings, split))


def execute(settings: LearnerSettings, corpus: Any) -> Row:
    split = split_of(settings, corpus)
    fit, start = _shared_fit(settings, corpus, split), perf_counter()
    test = predict(fit.model, Examples(split.test, split.test_labels, split.classes))
    predict_seconds = round(perf_counter() - start, 7)
    train = predict(fit.model, _training(split))
    if split.about_test or settings.scorers:
        test = with_scores(replace(test, **split.about_test), fit.model, split.test)
    row: Row = {
        **split.columns,
        "hypothesis": fit.hypothesis,
        "train_error": train.error,
        "test_error": test.error,
        "majority_error": float(np.mean(test.truth != np.bincount(train.truth).argmax())),
        **_scores(settings.scorers, fit.model, split, test),
    }
    if split.exact_error:
        row["exact_error"] = split.exact_error(fit.model)
    if split.target is not None:
        row |= judgement(fit.model, split.target, split.alphabet, errs=test.error > 0)
    if split.about_test:
        row |= _of_own_strings(test) | {"takes_seed": int(_takes_seed(settings, fit, split))}
    times = fit.time_columns | {"predict_seconds": predict_seconds}
    return row | test.columns() | fit.columns | _as_named(fit.model, split) | times


def _as_named(model: Any, split: Split) -> Row:
    """The hypothesis, with the user's names where the learner saw the classes' numbers."""
    names = {str(code): name for code, name in enumerate(split.class_names)}
    row: Row = {"classes": json.dumps([*names.values()], ensure_ascii=False)} if names else {}
    if not hasattr(model, "hypothesis_"):
        return row
    hypothesis = model.hypothesis_
    if isinstance(hypothesis, PatternModel) and names.keys() >= set(hypothesis.classes):
        hypothesis = hypothesis.renamed([names[code] for code in hypothesis.classes])
    return row | {"hypothesis": str(hypothesis)} | kept_models.cell_of(hypothesis)


def _training(split: Split) -> Examples:
    return Examples(split.train, split.train_labels, split.classes, split.grouping)


def _of_own_strings(test: Predictions) -> Row:
    row: Row = {CELL: test.packed()}
    if test.classes == 2:
        row |= {"precision": test.precision(), "recall": test.recall()}
    if test.seen is not None:
        row |= {"seen_strings": int(test.seen.sum()), "unseen_error": test.unseen_error}
    return row


def _takes_seed(settings: LearnerSettings, fit: Fit, split: Split) -> bool:
    """Whether another repeat might learn something else from the same file."""
    from sklearn.dummy import DummyClassifier

    parameters = fit.model.get_params() if hasattr(fit.model, "get_params") else {}
    seeds = [value for name, value in parameters.items() if name.endswith("random_state")]
    if isinstance(fit.model, DummyClassifier) and fit.model.strategy == "most_frequent":
        seeds = []  # The majority baseline accepts a seed, and ignores it.
    is_sampled = int(split.columns.get("train_available") or 0) > len(split.train)
    return bool(fit.seed in seeds or settings.tune or settings.point.noise or is_sampled)


def _scores(names: list[str], model: Any, split: Split, test: Predictions) -> Row:
    """The metrics that cannot be computed later from what the run keeps."""
    if not names:
        return {}
    from shufflelab.evaluation.metrics import measure  # It is slow to load.

    return {Metric(name=name).column: measure(name, model, split.test, test) for name in names}
