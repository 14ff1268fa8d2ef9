"""One run of a study of learners: draw the data, fit, predict and score."""

from importlib import import_module
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.running.estimators import check_estimator, make_estimator, warm_up_estimator
from shufflelab.running.splits.base import Split
from shufflelab.studies.seeds import derive_seed

_latest: tuple[dict[str, Any], Any, Split] | None = None


def check(settings: dict[str, Any], corpus: Any) -> None:
    """Refuse a run that cannot work. `corpus` is None until it is built."""
    check_estimator(settings["learner"], settings["params"])
    if corpus is not None:
        import_module(settings["splitter"]).check(settings["point"], corpus)


def warm_up(settings: dict[str, Any]) -> None:
    """Whatever should not count towards the run's times or its timeout."""
    import_module(settings["splitter"])
    warm_up_estimator(settings["learner"], settings["params"])


def split_of(settings: dict[str, Any], corpus: Any) -> Split:
    """The run's data. Learners at one point follow each other, so the latest is kept."""
    global _latest
    if _latest is None or _latest[0] != settings["point"] or _latest[1] is not corpus:
        split = import_module(settings["splitter"]).split(settings["point"], corpus)
        _latest = settings["point"], corpus, split
    return _latest[2]


def execute(settings: dict[str, Any], corpus: Any) -> dict[str, Any]:
    split, point = split_of(settings, corpus), settings["point"]
    seed = derive_seed(point["seed"], "learner", repeat=point["repeat"])
    model = make_estimator(settings["learner"], settings["params"], seed)
    # Copies, so that a learner that edits its input cannot harm the next.
    train, labels, test = list(split.train), split.train_labels.astype(int), list(split.test)
    start = perf_counter()
    model.fit(train, labels)
    fitted = perf_counter()
    predicted = model.predict(test)
    done = perf_counter()
    return {
        **split.columns,
        "hypothesis": str(model.hypothesis_) if hasattr(model, "hypothesis_") else None,
        "train_error": error_rate(model.predict(list(split.train)), split.train_labels),
        "test_error": error_rate(predicted, split.test_labels),
        "majority_error": np.mean(split.test_labels != (split.train_labels.mean() > 0.5)),
        **split.measure(model),
        "fit_seconds": round(fitted - start, 7),
        "predict_seconds": round(done - fitted, 7),
    }


def error_rate(predicted: Any, truth: NDArray[np.bool_]) -> float:
    labels = np.ravel(predicted)
    if labels.shape != truth.shape or not np.isin(labels, (0, 1)).all():
        raise ValueError("predict must return one label, 0 or 1, for each string")
    return float(np.mean(labels != truth))
