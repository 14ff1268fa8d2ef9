"""One run on an MLRegTest language: draw its strings, fit, and score the four tests."""

from functools import lru_cache
from time import perf_counter
from typing import Any

from shufflelab.data.mlregtest import LONG, SHORT, Labelled, Language
from shufflelab.running.estimators import check_estimator, make_estimator, warm_up_estimator
from shufflelab.running.kinds.learners import error_rate
from shufflelab.studies.seeds import derive_seed, generator


def check(settings: dict[str, Any], corpus: None) -> None:
    check_estimator(settings["learner"], settings["params"])


def warm_up(settings: dict[str, Any]) -> None:
    warm_up_estimator(settings["learner"], settings["params"])


def execute(settings: dict[str, Any], corpus: None) -> dict[str, Any]:
    point, params = settings["point"], settings["params"]
    target, sets = _draw(**point)
    seed = derive_seed(point["seed"], "learner", repeat=point["repeat"])
    model = make_estimator(settings["learner"], params, seed)
    is_complement = point["family"] == "SP"
    if is_complement and hasattr(model, "positive_label") and "positive_label" not in params:
        # It is the strings outside an SP language that contain a pattern.
        model.positive_label = 0
    strings, contain = sets["train"]
    train, labels = list(strings), (contain ^ is_complement).astype(int)
    start = perf_counter()
    model.fit(train, labels)
    seconds = perf_counter() - start
    errors = {
        f"{name}_error": error_rate(model.predict(list(strings)), contain ^ is_complement)
        for name, (strings, contain) in sets.items()
    }
    hypothesis = str(model.hypothesis_) if hasattr(model, "hypothesis_") else None
    return {"target": target, "hypothesis": hypothesis, **errors, "fit_seconds": round(seconds, 7)}


# Learners at one point follow each other.
@lru_cache(maxsize=1)
def _draw(
    seed: int, train_size: int, test_size: int, **axes: Any
) -> tuple[str, dict[str, Labelled]]:
    """The union of patterns, and each set of strings with whether they contain one."""
    language = Language(axes["alphabet_size"], axes["width"], axes["variant"])
    sets = {"train": language.balanced(train_size, SHORT, generator(seed, "train", **axes))}
    seen = set(sets["train"][0])
    for suffix, draw in (("", language.balanced), ("_adversarial", language.adversarial)):
        for name, lengths in ((f"short{suffix}", SHORT), (f"long{suffix}", LONG)):
            sets[name] = draw(test_size, lengths, generator(seed, name, **axes), seen)
    return str(language.union), sets
