"""Stratified splits of strings that come with their labels: at random, or into folds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise
from shufflelab.pipeline.seeds import derive_seed

_TEST_SHARE = 0.2
_SEEDS = 2**32


def check(point: Point, corpus: dict[str, Any]) -> None:
    labels, folds = _labels(_pool(corpus)), _folds(point)
    smallest = int(np.bincount(labels).min())
    if folds and point.test_size:
        raise InputError("test_size: with corpus.folds, each fold is a test set. Remove one key.")
    if "test" not in corpus and smallest < 2:
        raise InputError("corpus: a class has only one string, so it cannot be split. Add more.")
    if smallest < folds:
        raise InputError(
            f"corpus.folds: a class has only {smallest} strings, too few for {folds} folds. "
            "Use fewer folds."
        )
    test_size = -(-len(labels) // folds) if folds else _test_size(point, corpus)
    if "test" in corpus:
        left, most = len(labels), len(corpus["test"]["strings"])
    else:
        left, most = len(labels) - test_size, len(labels) - class_count(corpus)
    if test_size > most:
        raise InputError(
            f"test_size: {test_size:,} strings were asked for, but the corpus can spare only "
            f"{most:,}. Lower it, or remove it."
        )
    if (point.train_size or 0) > left:
        raise InputError(
            f"train_size: {point.train_size:,} strings were asked for, but only {left:,} are "
            f"left beside the {test_size:,} test strings. Lower it, or remove it to use them all."
        )


def split(point: Point, corpus: dict[str, Any]) -> Split:
    pool, classes = _pool(corpus), class_count(corpus)
    test_pool = corpus.get("test", pool)
    labels, test_labels = _labels(pool), _labels(test_pool)
    test_rows = _test_rows(point, corpus, test_labels)
    left = np.arange(len(labels))
    if test_pool is pool:
        left = np.delete(left, test_rows)
    order = _stratified_order(labels[left], point_generator(point, "train"))
    rows = left[order[: point.train_size]]
    train = [pool["strings"][row] for row in rows]
    test, truth = [test_pool["strings"][row] for row in test_rows], test_labels[test_rows]
    noisy = with_noise(labels[rows], point, classes)
    columns: Row = {"train_strings": len(train), "test_strings": len(test)}
    if folds := _folds(point):
        columns["fold"] = point.repeat % folds
    if classes > 2:
        return Split(train, noisy, test, truth, columns)

    def measure(model: Any) -> Row:
        accepted = np.ravel(model.predict(list(test))) == 1
        return {"precision": _share(truth[accepted]), "recall": _share(accepted[truth])}

    columns["positive_rate"] = labels[rows].mean()
    return Split(train, noisy, test, truth, columns, measure)


def _stratified_folds(labels: NDArray[Any], folds: int, seed: int) -> list[NDArray[np.intp]]:
    """The rows of each fold, as scikit-learn's shuffled `StratifiedKFold` deals them."""
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed % _SEEDS)
    return [rows for _, rows in splitter.split(labels, labels)]


def _test_rows(point: Point, corpus: dict[str, Any], labels: NDArray[Any]) -> NDArray[np.intp]:
    if folds := _folds(point):
        shuffle, fold = divmod(point.repeat, folds)
        # The first shuffle takes the study's own seed, so that other programs can repeat it.
        seed = derive_seed(point.seed, "folds", shuffle=shuffle) if shuffle else point.seed
        return _stratified_folds(labels, folds, seed)[fold]
    return _stratified_order(labels, point_generator(point, "test"))[: _test_size(point, corpus)]


def _pool(corpus: dict[str, Any]) -> dict[str, Any]:
    return corpus["train" if "test" in corpus else "all"]


def _labels(part: dict[str, Any]) -> NDArray[Any]:
    return np.array(part["positive" if "positive" in part else "classes"])


def class_count(corpus: dict[str, Any]) -> int:
    return max(_pool(corpus).get("classes", [1])) + 1


def _folds(point: Point) -> int:
    folds = point.source.get("folds", 0)
    assert isinstance(folds, int)
    return folds


def _test_size(point: Point, corpus: dict[str, Any]) -> int:
    if "test" in corpus:
        return point.test_size or len(corpus["test"]["strings"])
    share = round(_TEST_SHARE * len(corpus["all"]["strings"]))
    return point.test_size or max(class_count(corpus), share)


def _stratified_order(labels: NDArray[Any], rng: np.random.Generator) -> NDArray[np.intp]:
    """A random order whose every prefix has the classes in proportion. All are at both ends."""
    places = np.empty(len(labels))
    for label in np.unique(labels)[::-1]:
        members = labels == label
        places[members] = rng.permutation(np.linspace(0, 1, members.sum()))
    return np.lexsort((rng.random(len(labels)), places))


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None
