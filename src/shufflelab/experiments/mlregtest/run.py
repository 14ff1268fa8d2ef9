"""One run on an MLRegTest language: draw its strings, fit, and score the four tests."""

from dataclasses import replace
from functools import lru_cache, partial
from statistics import fmean
from typing import Any

from shufflelab.analysis import kept_models
from shufflelab.common.records import Row
from shufflelab.common.seeds import generator
from shufflelab.data.mlregtest import (
    LONG,
    SHORT,
    Labelled,
    Language,
    RegularLanguage,
    published_language,
)
from shufflelab.distributions.error import balanced_error
from shufflelab.distributions.sources import Source
from shufflelab.evaluation.estimators import check_learner, warm_up_learner
from shufflelab.evaluation.fitting import Examples, Fit, fit_learner, learner_seed, predict
from shufflelab.experiments.learners.recovery import exact_error_of, is_reversed, judgement
from shufflelab.experiments.mlregtest.catalogue import COMPLEMENTS
from shufflelab.experiments.mlregtest.settings import LanguagePoint, LanguageSettings
from shufflelab.language.models import PatternModel
from shufflelab.learners.base import PatternLearner

SETTINGS = LanguageSettings

Automata = dict[str, str] | None
"""The published automata by name, where the run needs one."""

# These learners find out for themselves which label goes with a pattern.
_UNDIRECTED = "shufflelab.learners.rules."
# The chance of each length from 1 up, in the short test.
_SHORT_LENGTHS = [1 / len(SHORT) if length in SHORT else 0 for length in range(1, SHORT.stop)]
# With more patterns, a model's automaton can take far longer to build than the model to fit.
_MAX_MODEL_SIZE = 24


def check(settings: LanguageSettings, corpus: Automata) -> None:
    check_learner(settings)


def warm_up(settings: LanguageSettings, corpus: Automata) -> None:
    warm_up_learner(settings)
    _data(settings.point, corpus)


def execute(settings: LanguageSettings, corpus: Automata) -> Row:
    language, drawn = _data(settings.point, corpus)
    is_complement = settings.point.family in COMPLEMENTS
    sets = {name: (strings, inside ^ is_complement) for name, (strings, inside) in drawn.items()}
    fit = _fit(settings, Examples(*sets["train"]))
    predicted = {name: predict(fit.model, Examples(*each)) for name, each in sets.items()}
    tests = {name: each for name, each in predicted.items() if name != "train"}
    errors = {f"{name}_error": each.error for name, each in predicted.items()}
    errors["mean_error"] = fmean(each.error for each in tests.values())
    judged = judgement(
        fit.model,
        language.automaton,
        language.alphabet,
        errs=any(errors.values()),
        complement=is_complement,
    )
    row: Row = {"target": _target(language), **fit.columns, **judged, **errors}
    if fit.hypothesis is not None:
        row |= kept_models.cell_of(fit.model.hypothesis_)
    source = Source.uniform(language.alphabet, _SHORT_LENGTHS)
    error_of = partial(balanced_error, source, target=language.automaton)
    row["exact_error"] = exact_error_of(
        fit.model, error_of, _MAX_MODEL_SIZE, complement=is_complement
    )
    if fit.hypothesis is not None and not isinstance(fit.model.hypothesis_, PatternModel):
        row["pattern_label"] = int(not is_reversed(fit.model))
    for name, predictions in tests.items():
        row |= predictions.columns(f"{name}_")
    return row | fit.time_columns


def _target(language: RegularLanguage) -> str:
    if isinstance(language, Language):
        return str(language)
    return f"an automaton of {language.automaton.size} states"


def _fit(settings: LanguageSettings, training: Examples) -> Fit:
    """Fit the learner. One that needs to know which label holds the patterns is told."""
    point = settings.point
    seed = learner_seed(point.seed, point.repeat)
    is_given = "positive_label" in settings.params | settings.tune
    may_tell = not is_given and not settings.learner.startswith(_UNDIRECTED)

    def reverse(model: Any) -> None:
        if may_tell and hasattr(model, "positive_label"):
            model.positive_label = 0

    # It is the strings outside an SP language that contain a pattern.
    fit = fit_learner(settings, seed, training, reverse if point.family == "SP" else None)
    if point.family not in ("SP", "coSP") and may_tell and isinstance(fit.model, PatternLearner):
        # Neither direction is right for the other families, so the training strings choose.
        other = fit_learner(settings, seed, training, reverse)
        better = min(fit, other, key=lambda option: predict(option.model, training).error)
        return replace(better, times=fit.times + other.times)
    return fit


def _data(point: LanguagePoint, corpus: Automata) -> tuple[RegularLanguage, dict[str, Labelled]]:
    """The language and each set of strings. A family in `COMPLEMENTS` gets its complement."""
    if corpus is None or point.language is None:
        return _draw(None, **point.as_json())
    name = point.language.replace(point.family, COMPLEMENTS.get(point.family, point.family))
    return _draw(corpus[name], **point.as_json())


# The settings of one learner at one point follow each other.
@lru_cache(maxsize=1)
def _draw(
    text: str | None, seed: int, train_size: int, test_size: int, **axes: Any
) -> tuple[RegularLanguage, dict[str, Labelled]]:
    shape = axes["alphabet_size"], axes["width"], axes["variant"]
    language = published_language(text) if text else Language(*shape, axes["family"] == "PT")
    sets = {"train": language.balanced(train_size, SHORT, generator(seed, "train", **axes))}
    seen = set(sets["train"][0])
    for suffix, draw in (("", language.balanced), ("_adversarial", language.adversarial)):
        for name, lengths in ((f"short{suffix}", SHORT), (f"long{suffix}", LONG)):
            sets[name] = draw(test_size, lengths, generator(seed, name, **axes), seen)
    return language, sets
