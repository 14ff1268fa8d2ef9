"""Labelled files and learners as arrays, which the product's own splitter and tests then take."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.analysis.association import association_p_value
from shufflelab.analysis.estimates import Estimate, Floats
from shufflelab.analysis.held_out import HeldOut, estimate_held_out, resampling_counts
from shufflelab.analysis.predictions import Predictions
from shufflelab.entries.metrics import Metric
from shufflelab.experiments.learners.columns import KIND
from shufflelab.learners.folds import Fold, Grouping, deal_folds, hold_out

SIZE = 400
Array = NDArray[Any]
Generator = np.random.Generator
Splitter = Callable[[Array, Grouping, Generator], list[Fold]]

_MEASURES = KIND.with_metrics(Metric(name=name) for name in ("balanced_accuracy", "roc_auc"))
# How much a group, or a seed, moves a learner's skill.
_GROUP_EFFECT = _SEED_EFFECT = 0.4


def error(labels: Predictions, times: Array) -> Floats:
    """Like the other metrics, for each row of `times`, which says how often each string counts."""
    return times @ labels.mistakes / times.sum(axis=1)


def balanced_accuracy(labels: Predictions, times: Array) -> Floats:
    is_right, classes = ~labels.mistakes, (labels.truth == 0, labels.truth == 1)
    return np.mean([times @ (is_right & own) / (times @ own) for own in classes], axis=0)


def roc_auc(labels: Predictions, times: Array) -> Floats:
    is_positive, scores = labels.truth == 1, np.asarray(labels.decisions)
    wins = scores[is_positive][:, None] > scores[~is_positive]
    positives, negatives = times[:, is_positive], times[:, ~is_positive]
    pairs = positives.sum(axis=1) * negatives.sum(axis=1)
    return ((negatives @ wins.T) * positives).sum(axis=1) / pairs


METRICS = {
    "test_error": error,
    "test_balanced_accuracy": balanced_accuracy,
    "test_roc_auc": roc_auc,
}


def folds(count: int, shuffles: int) -> Splitter:
    def split(labels: Array, grouping: Grouping, rng: Generator) -> list[Fold]:
        seeds = rng.integers(2**31, size=shuffles).tolist()
        return [fold for seed in seeds for fold in deal_folds(labels, count, seed, grouping)]

    return split


def hold_outs(labels: Array, grouping: Grouping, rng: Generator) -> list[Fold]:
    return [hold_out(labels, len(labels) // 5, rng, grouping) for _ in range(10)]


@dataclass(frozen=True)
class File:
    """A file of strings, and learners that each see one noisy number for each string.

    On splits, a learner learns from the training set where to cut its number, and which way.
    """

    split: Splitter | None
    """None makes the whole file a fixed test set."""
    metric: str = "test_error"
    size: int = SIZE
    positives: float = 0.5
    group_sizes: tuple[int, ...] = ()
    """Those of the first groups. Each other string is a group of its own."""
    are_copies: bool = False
    has_times: bool = False
    skill: float = 0.8
    """How far each class's mean is from the cut, in standard deviations."""
    other_skill: float = 1.8
    """That of the learner which really differs."""
    cut: float = 0.0
    train_size: int | None = None
    seeds: int = 1
    """The repeats on a fixed test set. With more than one, the seed changes a learner's skill."""

    def trial(self, rng: Generator) -> tuple[Estimate, Estimate, Estimate]:
        """One learner's score; its difference from an equal; and an unequal learner's."""
        labels, splits = self._drawn(rng)
        skills = self.skill, self.skill, self.other_skill
        own, equal, other = (self._scored(labels, splits, skill, rng) for skill in skills)
        return (
            self._estimate(splits, own),
            self._estimate(splits, own, equal),
            self._estimate(splits, other, equal),
        )

    def chance_p_values(self, rng: Generator) -> tuple[float, float]:
        """Those of `learn` for a learner with no skill, and for one that has it."""
        labels, splits = self._drawn(rng)
        p_values = []
        for skill in (0, self.skill):
            parts = self._predictions(labels, splits, skill, rng)
            truth, predicted, groups = (
                np.concatenate([getattr(part, name) for part in parts])
                for name in ("truth", "predicted", "groups")
            )
            pooled = Predictions(truth, predicted, groups=groups)
            p_values.append(association_p_value([pooled], is_cross_validated=bool(self.split)))
        return p_values[0], p_values[1]

    @cached_property
    def _groups(self) -> Array:
        sizes = [*self.group_sizes, *[1] * (self.size - sum(self.group_sizes))]
        return np.repeat(np.arange(len(sizes)), sizes)

    @cached_property
    def _resamples(self) -> Array:
        return np.array(list(resampling_counts(self._groups)), float)

    def _drawn(self, rng: Generator) -> tuple[Array, list[Fold]]:
        """The labels, of which at least five are positive, and the splits."""
        labels = np.zeros(self.size, int)
        while labels.sum() < 5:
            labels = self._shared(rng.random(self.size) < self.positives).astype(int)
        if not self.split:
            return labels, [Fold(np.arange(0), np.arange(self.size))] * self.seeds
        times = np.arange(self.size) if self.has_times else None
        return labels, self.split(labels, Grouping(self._groups, times), rng)

    def _shared(self, by_string: Array) -> Array:
        """With one value for all the copies of a string."""
        return by_string[self._groups] if self.are_copies else by_string

    def _predictions(
        self, labels: Array, splits: list[Fold], skill: float, rng: Generator
    ) -> list[Predictions]:
        signs, noise = 2 * labels - 1, self._shared(rng.normal(size=self.size))
        numbers = signs * skill + noise
        if self.group_sizes and not self.are_copies:
            numbers += signs * rng.normal(0, _GROUP_EFFECT, self.size)[self._groups]
        runs = []
        for train, test in splits:
            if self.split:
                if self.train_size:
                    train = rng.choice(train, self.train_size, replace=False)
                scores = _learned(numbers[train], labels[train], numbers[test])
            else:
                scores = numbers + signs * (rng.normal(0, _SEED_EFFECT) if self.seeds > 1 else 0)
            predicted, groups = (scores > self.cut).astype(int), self._groups[test]
            runs.append(Predictions(labels[test], predicted, 2, scores, rows=test, groups=groups))
        return runs

    def _scored(
        self, labels: Array, splits: list[Fold], skill: float, rng: Generator
    ) -> tuple[Floats, list[Predictions]]:
        runs, metric = self._predictions(labels, splits, skill, rng), METRICS[self.metric]
        values = np.concatenate([metric(run, np.ones((1, len(run.truth)))) for run in runs])
        if not self.split and metric is not error:
            runs = [replace(r, resampled={self.metric: metric(r, self._resamples)}) for r in runs]
        return values, runs

    def _estimate(
        self, splits: list[Fold], *learners: tuple[Floats, list[Predictions]]
    ) -> Estimate:
        values = learners[0][0] - (learners[1][0] if learners[1:] else 0)
        ratios = [len(test) / len(train) for train, test in splits if len(train)]
        scores = HeldOut(
            values,
            [[sides] for sides in zip(*(runs for _, runs in learners), strict=True)],
            has_fixed_test_set=not self.split,
            test_strings=len(splits[0].test),
            test_per_training=sum(ratios) / len(splits),
        )
        return estimate_held_out(scores, self.metric, _MEASURES.measure(self.metric))


def _learned(numbers: Array, labels: Array, new: Array) -> Floats:
    """Scores that are 0 midway between the classes' means, and rise toward the positives'."""
    low, high = np.bincount(labels, numbers, 2) / np.maximum(np.bincount(labels, minlength=2), 1)
    return (new - (low + high) / 2) * np.sign(high - low)
