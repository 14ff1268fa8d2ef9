"""Splits of strings that come with their labels: at random, by time, into folds, or as given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.common.seeds import derive_seed
from shufflelab.evaluation.fitting import training_order
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import (
    Split,
    point_generator,
    training_count,
    with_noise,
)
from shufflelab.learners.folds import (
    TEST_SHARE,
    Fold,
    Grouping,
    deal_folds,
    hold_out,
    left_out_counts,
    most_folds,
    seen_in_training,
    stratified_order,
)

Part = dict[str, Any]
"""A corpus, or its training or test file, as `data.labelled_corpus` keeps them."""


def check(point: Point, corpus: dict[str, Part]) -> None:
    labels, grouping, folds = _labels(_pool(corpus)), _grouping(_pool(corpus)), _folds(point)
    smallest, groups = int(np.bincount(labels).min()), grouping.members(len(labels)).max() + 1
    if folds and point.test_size:
        raise InputError("test_size: with corpus.folds, each fold is a test set. Remove one key.")
    if "test" not in corpus and smallest < 2:
        raise InputError("corpus: a class has only one string, so it cannot be split. Add more.")
    if smallest < folds:
        raise InputError(
            f"corpus.folds: a class has only {smallest} strings, too few for {folds} folds. "
            "Use fewer folds."
        )
    if "test" not in corpus and (groups < folds or most_folds(labels, grouping) < 2):
        raise InputError(
            f"corpus: there are only {groups:,} different strings, too few to keep the copies of "
            "each on one side of a split. If the copies are real draws, set corpus.split_copies."
        )
    most = len(corpus["test"]["strings"]) if "test" in corpus else len(labels) - class_count(corpus)
    if not folds and (test_size := _test_size(point, corpus)) > most:
        raise InputError(
            f"test_size: {test_size:,} strings were asked for, but the corpus can spare only "
            f"{most:,}. Lower it, or remove it."
        )
    if point.train_size or grouping.times is not None:
        _check_sides(point, labels, *_fold(point, corpus))


def _check_sides(point: Point, labels: NDArray[Any], fold: Fold, left_out: int) -> None:
    if left_out and not len(fold.test):
        raise InputError(
            f"corpus.time_column: all {left_out:,} strings of a later period, or their groups, "
            "occur earlier too, so none is left to test on. If copies are real draws, set "
            "corpus.split_copies. Otherwise use longer periods or finer groups."
        )
    if not len(fold.test) or len(np.unique(labels[fold.train])) < 2:
        raise InputError(
            "corpus.time_column: no time parts the strings into earlier ones of two classes and "
            "later ones. Use finer times, a smaller test_size or fewer folds."
        )
    if (size := training_count(point, len(fold.train))) > len(fold.train):
        raise InputError(
            f"train_size: {size:,} strings were asked for, but only "
            f"{len(fold.train):,} are left beside the {len(fold.test):,} test strings. "
            "Lower it, or remove it to use them all."
        )


def split(point: Point, corpus: dict[str, Part]) -> Split:
    pool, classes = _pool(corpus), class_count(corpus)
    fold, left_out = _fold(point, corpus)
    test_pool, labels = corpus.get("test", pool), _labels(pool)
    order = training_order(labels[fold.train], point.seed, point.repeat)
    rows = fold.train[order[: training_count(point, len(fold.train))]]
    columns: Row = {"train_strings": len(rows), "test_strings": len(fold.test)}
    if point.train_size:
        columns["train_available"] = len(fold.train)
    if "times" in pool and "test" not in corpus:
        columns["left_out_strings"] = left_out
    if folds := _folds(point):
        columns["fold"] = point.repeat % folds
    if classes == 2:
        columns["positive_rate"] = labels[rows].mean()
    train, every_row = [pool["strings"][row] for row in rows], np.arange(len(test_pool["strings"]))
    about_test = {
        name: np.asarray(test_pool.get(name, every_row))[fold.test] for name in ("rows", "groups")
    }
    if "test" in corpus:
        groups = [pool["group_names"][row] for row in rows] if "group_names" in pool else None
        seen = seen_in_training(train, test_pool["strings"], groups, test_pool.get("group_names"))
        about_test["seen"] = seen[fold.test]
    return Split(
        train,
        with_noise(labels[rows], point, classes),
        [test_pool["strings"][row] for row in fold.test],
        _labels(test_pool)[fold.test],
        columns,
        classes=classes,
        grouping=_grouping(pool).take(rows),
        about_test=about_test,
        class_names=pool.get("names", ()),
    )


def class_count(corpus: dict[str, Part]) -> int:
    return max(_pool(corpus).get("classes", [1])) + 1


def _fold(point: Point, corpus: dict[str, Part]) -> tuple[Fold, int]:
    """The rows that this repeat may train and test on, and how many are on neither side."""
    labels, grouping = _labels(_pool(corpus)), _grouping(_pool(corpus))
    if "test" in corpus:
        order = stratified_order(_labels(corpus["test"]), point_generator(point, "test"))
        return Fold(np.arange(len(labels)), order[: _test_size(point, corpus)]), 0
    if count := _folds(point):
        shuffle, place = divmod(point.repeat, count)
        # The first shuffle takes the study's own seed, so that other programs can repeat it.
        seed = derive_seed(point.seed, "folds", shuffle=shuffle) if shuffle else point.seed
        folds = deal_folds(labels, count, seed, grouping)
    else:
        rng, place = point_generator(point, "test"), 0
        folds = [hold_out(labels, _test_size(point, corpus), rng, grouping)]
    if grouping.times is None:
        return folds[place], 0
    return folds[place], left_out_counts(folds, len(labels))[place]


def _pool(corpus: dict[str, Part]) -> Part:
    return corpus["train" if "test" in corpus else "all"]


def _labels(part: Part) -> NDArray[Any]:
    return np.array(part["positive" if "positive" in part else "classes"])


def _grouping(part: Part) -> Grouping:
    return Grouping(*(np.array(part[key]) if key in part else None for key in ("groups", "times")))


def _folds(point: Point) -> int:
    folds = point.source.get("folds", 0)
    assert isinstance(folds, int)
    return folds


def _test_size(point: Point, corpus: dict[str, Part]) -> int:
    if "test" in corpus:
        return point.test_size or len(corpus["test"]["strings"])
    share = round(TEST_SHARE * len(corpus["all"]["strings"]))
    return point.test_size or max(class_count(corpus), share)
