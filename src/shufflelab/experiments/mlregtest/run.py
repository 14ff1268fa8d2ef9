"""One run on an MLRegTest language: draw its strings, fit, and score the four tests."""

from functools import lru_cache
from typing import Any

from shufflelab.common.records import Row
from shufflelab.data.mlregtest import LONG, SHORT, Labelled, Language
from shufflelab.experiments.learners.estimators import (
    check_estimator,
    make_estimator,
    warm_up_estimator,
)
from shufflelab.experiments.learners.fitting import fit_and_score
from shufflelab.experiments.mlregtest.settings import LanguageSettings
from shufflelab.pipeline.seeds import derive_seed, generator

SETTINGS = LanguageSettings


def check(settings: LanguageSettings, corpus: None) -> None:
    check_estimator(settings.learner, settings.params)


def warm_up(settings: LanguageSettings) -> None:
    warm_up_estimator(settings.learner, settings.params)


def execute(settings: LanguageSettings, corpus: None) -> Row:
    point, params = settings.point, settings.params
    target, sets = _draw(**point.as_json())
    seed = derive_seed(point.seed, "learner", repeat=point.repeat)
    model = make_estimator(settings.learner, params, seed)
    is_complement = point.family == "SP"
    if is_complement and hasattr(model, "positive_label") and "positive_label" not in params:
        # It is the strings outside an SP language that contain a pattern.
        model.positive_label = 0
    tests = {name: (strings, contain ^ is_complement) for name, (strings, contain) in sets.items()}
    fit = fit_and_score(model, tests["train"], **tests)
    errors = {f"{name}_error": predictions.error for name, predictions in fit.tests.items()}
    return {"target": target, "hypothesis": fit.hypothesis, **errors, "fit_seconds": fit.seconds}


# Learners at one point follow each other.
@lru_cache(maxsize=1)
def _draw(
    seed: int, train_size: int, test_size: int, **axes: Any
) -> tuple[str, dict[str, Labelled]]:
    """The language in words, and each set of strings. An SP point gets its coSP complement."""
    shape = axes["alphabet_size"], axes["width"], axes["variant"]
    language = Language(*shape, piecewise_testable=axes["family"] == "PT")
    sets = {"train": language.balanced(train_size, SHORT, generator(seed, "train", **axes))}
    seen = set(sets["train"][0])
    for suffix, draw in (("", language.balanced), ("_adversarial", language.adversarial)):
        for name, lengths in ((f"short{suffix}", SHORT), (f"long{suffix}", LONG)):
            sets[name] = draw(test_size, lengths, generator(seed, name, **axes), seen)
    return str(language), sets
