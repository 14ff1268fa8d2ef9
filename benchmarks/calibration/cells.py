"""The cells of the calibration table, and the rates that each gives."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import nan
from typing import NamedTuple
from zlib import crc32

import numpy as np

from benchmarks.calibration.files import File, Generator, folds, hold_outs
from shufflelab.analysis import estimates
from shufflelab.analysis.estimates import ALPHA, Estimate
from shufflelab.analysis.rank_tests import of_data_sets

MOST_FALSE_ALARMS = 0.075
LEAST_COVERAGE = 0.92

Beta = tuple[float, float]
Trial = Callable[[Generator], tuple[Estimate, Estimate, Estimate]]
"""One learner's score; its difference from an equal; and a difference that is real."""


class Rates(NamedTuple):
    """Shares of the trials that had a test. `tested` is the share that had one."""

    false_alarms: float
    coverage: float
    power: float
    tested: float

    @property
    def is_miss(self) -> bool:
        return self.false_alarms > MOST_FALSE_ALARMS or self.coverage < LEAST_COVERAGE


def planted(own_law: Beta, rival_law: Beta, repeats: int = 10) -> Trial:
    """Two learners' errors over the targets follow laws with one mean. The real gap is 0.1."""

    def trial(rng: Generator) -> tuple[Estimate, Estimate, Estimate]:
        own, other = rng.beta(*own_law, (2, repeats))
        equal = rng.beta(*rival_law, repeats)
        of_repeats = estimates.of_repeats
        return of_repeats(own), of_repeats(own - equal), of_repeats(other + 0.1 - equal)

    return trial


def small_text(available: int, size: int = 1024, repeats: int = 10) -> Trial:
    """Each repeat tests on a sample of one text, of which learners get 20%, or 10%, wrong."""

    def trial(rng: Generator) -> tuple[Estimate, Estimate, Estimate]:
        wrong = rng.random((3, available)) < np.array([[0.2], [0.2], [0.1]])
        samples = [rng.permutation(available)[:size] for _ in range(repeats)]
        own, equal, better = wrong[:, samples].mean(axis=2)
        overlap = size / (available - size)
        found = [estimates.of_repeats(v, overlap) for v in (own, own - equal, better - equal)]
        return found[0], found[1], found[2]

    return trial


def data_sets(count: int, ties: float = 0.0) -> Trial:
    """Gaps have long tails, and a share of them are 0. The real gap is 0.1."""

    def trial(rng: Generator) -> tuple[Estimate, Estimate, Estimate]:
        gaps = rng.standard_t(3, (3, count)) * rng.uniform(0.01, 0.1, count)
        differs = rng.random(count) >= ties
        own, equal, better = (gaps + np.array([[0], [0], [0.1]])) * differs
        return of_data_sets(own), of_data_sets(equal), of_data_sets(better)

    return trial


_BALANCED, _AREA = "test_balanced_accuracy", "test_roc_auc"
_UNEQUAL = (120, 80, 60, 40, 30, 20, 20, 10, 10, 10)
_COPIES = (80, 40, 26, 20, 16, 13, 11, 10)
_SKEWED, _STEADY = (0.3, 5.7), (20, 380)
_FIXED, _HOLD_OUTS, _FOLDS = File(None), File(hold_outs), File(folds(5, 2))
_RARE = replace(_FIXED, positives=0.05, skill=1.6, other_skill=0.5)
_DESIGNS = {
    "10 hold-outs": _HOLD_OUTS,
    "5 folds × 2": _FOLDS,
    "4 periods": File(folds(4, 1), has_times=True),
    "test file": _FIXED,
}

METRIC_NAMES = {"test_error": "error", _BALANCED: "balanced accuracy", _AREA: "ROC AUC"}


def _crossed() -> Iterator[tuple[str, File]]:
    """Each way to split a file, with even or rare classes, and with or without groups."""
    for design, even in _DESIGNS.items():
        rare = replace(_RARE, split=even.split, has_times=even.has_times)
        for name, file in ((design, even), (f"{design}, rare", rare)):
            yield name, file
            yield f"{name}, grouped", replace(file, group_sizes=_UNEQUAL)


CROSSED = dict(_crossed())
HARD_CELLS: dict[str, Trial] = {
    "planted targets, 10 repeats": planted((4, 16), (4, 16)),
    "the same, skewed errors against steady ones": planted(_SKEWED, _STEADY),
    "the same, 25 repeats": planted(_SKEWED, _STEADY, repeats=25),
    "a given target, a text of 1,500 test strings": small_text(1500),
    "the same, 3,000": small_text(3000),
    "10 hold-outs, 3 groups": replace(_HOLD_OUTS, group_sizes=(134, 133, 133)).trial,
    "10 hold-outs, 6 groups": replace(_HOLD_OUTS, size=402, group_sizes=(67,) * 6).trial,
    "10 hold-outs, 20 groups": replace(_HOLD_OUTS, group_sizes=(20,) * 20).trial,
    "10 hold-outs, training on 50 of 1,000": replace(_HOLD_OUTS, size=1000, train_size=50).trial,
    "5 folds × 2, 10% positives, near the majority": replace(
        _FOLDS, positives=0.1, cut=3.2, other_skill=4
    ).trial,
    "5 folds, heavy copies": File(
        folds(5, 1), size=300, group_sizes=_COPIES, are_copies=True
    ).trial,
    "5 folds × 5, no signal": File(folds(5, 5), size=200, skill=0).trial,
    "2 periods of time × 5": File(folds(2, 5), has_times=True).trial,
    "test file, 2% positives, balanced accuracy": replace(
        _RARE, metric=_BALANCED, positives=0.02
    ).trial,
    "test file, 2% positives, ROC AUC": replace(_RARE, metric=_AREA, positives=0.02).trial,
    "test file, half in one group": replace(_FIXED, group_sizes=(200,)).trial,
    "test file, most in two groups": replace(_FIXED, group_sizes=(160, 160)).trial,
    "test file, heavy copies": replace(_FIXED, group_sizes=_COPIES, are_copies=True).trial,
    "test file, a random learner, 5 repeats": replace(_FIXED, seeds=5).trial,
    "12 data sets": data_sets(12),
    "21 data sets, half of them tied": data_sets(21, ties=0.5),
}
CELLS = HARD_CELLS | {
    f"{name}: {words}": replace(file, metric=metric).trial
    for name, file in CROSSED.items()
    for metric, words in METRIC_NAMES.items()
}
CHANCE_CELLS: dict[str, File] = {
    "`learn` against chance, 2 folds": File(folds(2, 1), size=200),
    "`learn` against chance, 5 folds, 5% positives": replace(_RARE, split=folds(5, 1)),
    "`learn` against chance, 5 folds, 20 groups": File(folds(5, 1), group_sizes=(20,) * 20),
}


def rates(name: str, trials: int) -> Rates:
    """Each cell has a seed of its own, so its rates do not depend on which others are run."""
    rng = np.random.default_rng(crc32(name.encode()))
    # A resample or a test set can lack a class, and then has no score.
    with np.errstate(invalid="ignore", divide="ignore"):
        if name in CHANCE_CELLS:
            p_values = np.array([CHANCE_CELLS[name].chance_p_values(rng) for _ in range(trials)])
            false_alarms, power = (p_values < ALPHA).mean(axis=0)
            return Rates(false_alarms, nan, power, 1.0)
        scores, nulls, gaps = zip(*(CELLS[name](rng) for _ in range(trials)), strict=True)
    truth = _truth(scores)
    p_values = np.array(
        [
            [null.p_value() for null in nulls],
            [score.p_value(truth) for score in scores],
            [gap.p_value() for gap in gaps],
        ]
    )
    tested = (~np.isnan(p_values)).sum(axis=1)
    false_alarms, misses, power = (p_values < ALPHA).sum(axis=1) / tested
    return Rates(false_alarms, 1 - misses, power, tested.min() / trials)


def _truth(scores: tuple[Estimate, ...]) -> float:
    """What the estimates aim at: their mean over the trials or, for data sets, their median."""
    average = np.nanmedian if scores[0].unit == "data set" else np.nanmean
    return float(average([score.value for score in scores]))
