"""One run of a study of learners: draw the data, fit, predict and score."""

from importlib import import_module
from typing import Any

import numpy as np

from shufflelab.common.records import Row
from shufflelab.experiments.learners.estimators import (
    check_class_count,
    check_learner,
    warm_up_learner,
)
from shufflelab.experiments.learners.fitting import Fit, fit_learner
from shufflelab.experiments.learners.measures import is_recovered, scores
from shufflelab.experiments.learners.settings import SPLITTERS, LearnerSettings, Point
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.pipeline.seeds import derive_seed

SETTINGS = LearnerSettings

_latest: tuple[Point, Any, Split] | None = None


def check(settings: LearnerSettings, corpus: Any) -> None:
    check_learner(settings)
    if corpus is not None:
        import_module(SPLITTERS[settings.splitter]).check(settings.point, corpus)
        if settings.splitter == "labelled":
            check_class_count(settings, import_module(SPLITTERS["labelled"]).class_count(corpus))


def warm_up(settings: LearnerSettings, corpus: Any) -> None:
    warm_up_learner(settings)
    split_of(settings, corpus)


def split_of(settings: LearnerSettings, corpus: Any) -> Split:
    """The run's data. Learners at one point follow each other, so the latest is kept."""
    global _latest
    if _latest is None or _latest[0] != settings.point or _latest[1] is not corpus:
        split = import_module(SPLITTERS[settings.splitter]).split(settings.point, corpus)
        _latest = settings.point, corpus, split
    return _latest[2]


def fit_on(settings: LearnerSettings, split: Split) -> Fit:
    """The run's seeded model, with its predictions for the `test` and `train` sets."""
    seed = derive_seed(settings.point.seed, "learner", repeat=settings.point.repeat)
    train = split.train, split.train_labels
    return fit_learner(settings, seed, train, test=(split.test, split.test_labels), train=train)


def execute(settings: LearnerSettings, corpus: Any) -> Row:
    split = split_of(settings, corpus)
    fit = fit_on(settings, split)
    train, test = fit.tests["train"], fit.tests["test"]
    recovery: Row = {}
    if isinstance(target := split.columns.get("target"), str):
        alphabet = settings.point.alphabet
        recovery["recovered"] = is_recovered(fit.model, target, alphabet, errs=test.error > 0)
    return {
        **split.columns,
        "hypothesis": fit.hypothesis,
        "train_error": train.error,
        "test_error": test.error,
        "majority_error": float(np.mean(test.truth != np.bincount(train.truth).argmax())),
        **scores(settings.scorers, fit.model, split.test, test),
        **split.measure(fit.model),
        **recovery,
        **test.columns(),
        **fit.columns,
        "fit_seconds": fit.seconds,
        "predict_seconds": test.seconds,
    }
