"""Stratified random splits of strings that come with their labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise

_TEST_SHARE = 0.2


def check(point: Point, corpus: dict[str, Any]) -> None:
    flags = _pool(corpus)["positive"]
    test_size = _test_size(point, corpus)
    if "test" in corpus:
        left, most = len(flags), len(corpus["test"]["strings"])
    elif min(sum(flags), len(flags) - sum(flags)) < 2:
        raise InputError("corpus: a class has only one string, so it cannot be split. Add more.")
    else:
        left, most = len(flags) - test_size, len(flags) - 2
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
    pool = _pool(corpus)
    test_pool, test_size = corpus.get("test", pool), _test_size(point, corpus)
    flags, test_flags = np.array(pool["positive"]), np.array(test_pool["positive"])
    test_rows = _stratified_order(test_flags, point_generator(point, "test"))[:test_size]
    left = np.arange(len(flags))
    if test_pool is pool:
        left = np.delete(left, test_rows)
    order = _stratified_order(flags[left], point_generator(point, "train"))
    rows = left[order[: point.train_size]]
    test, truth = [test_pool["strings"][row] for row in test_rows], test_flags[test_rows]

    def measure(model: Any) -> Row:
        accepted = np.ravel(model.predict(list(test))) == 1
        return {"precision": _share(truth[accepted]), "recall": _share(accepted[truth])}

    columns: Row = {
        "train_strings": len(rows),
        "test_strings": len(test),
        "positive_rate": flags[rows].mean(),
    }
    train = [pool["strings"][row] for row in rows]
    return Split(train, with_noise(flags[rows], point), test, truth, columns, measure)


def _pool(corpus: dict[str, Any]) -> dict[str, Any]:
    return corpus["train" if "test" in corpus else "all"]


def _test_size(point: Point, corpus: dict[str, Any]) -> int:
    if "test" in corpus:
        return point.test_size or len(corpus["test"]["strings"])
    return point.test_size or max(2, round(_TEST_SHARE * len(corpus["all"]["strings"])))


def _stratified_order(flags: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.intp]:
    """A random order whose every prefix has the classes in proportion. Both are at both ends."""
    places = np.empty(len(flags))
    for members in (flags, ~flags):
        places[members] = rng.permutation(np.linspace(0, 1, members.sum()))
    return np.lexsort((rng.random(len(flags)), places))


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None
