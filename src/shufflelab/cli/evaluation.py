"""How well learners label strings that they have not seen."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from shufflelab.cli.chosen_learner import ChosenLearner
from shufflelab.data.reading import LabelledStrings
from shufflelab.experiments.learners.fitting import Examples

Codes = NDArray[np.int64]
Rows = NDArray[np.intp]
_CLEAR_LEAD = 0.01


def examples(sample: LabelledStrings, rows: Rows | None = None) -> Examples:
    """The strings at `rows`, by default all, and the numbers of their classes."""
    codes = np.array(sample.codes)
    if rows is None:
        return sample.strings, codes
    return [sample.strings[row] for row in rows], codes[rows]


@dataclass(frozen=True)
class Evaluation:
    """What to train on and what to label: a test file, folds, or the training strings again."""

    train: LabelledStrings
    test: LabelledStrings | None
    folds: list[Rows]

    @property
    def scored(self) -> LabelledStrings:
        return self.test or self.train

    @property
    def is_held_out(self) -> bool:
        return bool(self.test or self.folds)

    def predictions(self, learner: ChosenLearner) -> Codes:
        """A label for each scored string. With folds, it comes from a model fitted without it."""
        if not self.folds:
            fit = learner.fit(examples(self.train), examples(self.scored))
            return fit.tests["scored"].predicted
        predicted = np.empty(len(self.train.strings), np.int64)
        for number, rows in enumerate(self.folds, 1):
            training = examples(self.train, np.delete(np.arange(len(predicted)), rows))
            stage = f", fold {number} of {len(self.folds)}"
            fit = learner.fit(training, examples(self.train, rows), stage)
            predicted[rows] = fit.tests["scored"].predicted
        return predicted


def deal_folds(sample: LabelledStrings, folds: int, seed: int) -> list[Rows]:
    """The rows of stratified folds, few enough that each has the two largest classes.

    The list is empty where that leaves fewer than two folds.
    """
    order = np.random.default_rng(seed).permutation(len(sample.codes))
    codes = np.array(sample.codes)[order]
    sizes = np.bincount(codes)
    count = min(folds, np.sort(sizes)[-2])
    if count < 2:
        return []
    turns = np.empty_like(codes)
    for code, size in enumerate(sizes):
        turns[codes == code] = np.arange(1, size + 1)
    return [order[turns % count == fold] for fold in range(count)]


def precision_and_recall(truth: Codes, predicted: Codes, code: int) -> list[float | None]:
    """For one class. A share of no strings is None."""
    hits = truth[predicted == code] == code, predicted[truth == code] == code
    return [float(flags.mean()) if len(flags) else None for flags in hits]


def balanced_accuracy(truth: Codes, predicted: Codes) -> float:
    """The mean recall of the classes that occur."""
    return float(np.mean([np.mean(predicted[truth == code] == code) for code in np.unique(truth)]))


def is_clearly_better(truth: Codes, first: Codes, second: Codes) -> bool:
    """Whether `first` leads by a point of accuracy, and by two standard errors of a sign test."""
    wins = int(np.sum((first == truth) & (second != truth)))
    losses = int(np.sum((first != truth) & (second == truth)))
    return wins - losses > max(_CLEAR_LEAD * len(truth), 2 * sqrt(wins + losses))
