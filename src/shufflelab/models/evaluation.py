"""How well learners label strings that they have not seen."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from shufflelab.analysis import estimates
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.errors import InputError
from shufflelab.data.grouping import grouping_of, refuse_few_groups
from shufflelab.data.reading import LabelledStrings
from shufflelab.experiments.learners.fitting import Examples, predict
from shufflelab.learners.folds import (
    TEST_SHARE,
    Fold,
    Grouping,
    Rows,
    deal_folds,
    hold_out,
    most_folds,
    seen_in_training,
)
from shufflelab.models.chosen_learner import ChosenLearner

_USUAL_FOLDS = 5
_RESAMPLES = 300
# A smaller lead in accuracy is not worth changing the learner for, however sure it is.
_WORTHWHILE_LEAD = 0.01


class FoldFit(NamedTuple):
    """A fitted learner, and the scored strings that it labels."""

    model: Any
    rows: Rows


def examples(sample: LabelledStrings) -> Examples:
    return Examples(sample.strings, np.array(sample.codes), len(sample.classes.names))


@dataclass(frozen=True)
class Evaluation:
    """What to train on and what to label: a test file, folds, or the training strings again."""

    train: LabelledStrings
    test: LabelledStrings | None
    grouping: Grouping
    """Of the scored strings."""
    folds: list[Fold]

    @classmethod
    def plan(
        cls,
        train: LabelledStrings,
        test: LabelledStrings | None,
        folds: int | None,
        seed: int,
        split_copies: bool,
    ) -> Self:
        """Without a number of `folds` there are five or, in order of time, one split."""
        grouping = grouping_of(test or train, split_copies)
        dealt = [] if test or folds == 0 else _deal(train, grouping, folds, seed)
        return cls(train, test, grouping, dealt)

    @property
    def scored(self) -> LabelledStrings:
        return self.test or self.train

    @property
    def warnings(self) -> list[str]:
        return self.train.warnings + (self.test.warnings if self.test else [])

    @property
    def is_held_out(self) -> bool:
        return bool(self.test or self.folds)

    def fits(self, learner: ChosenLearner, fitted: object = None) -> list[FoldFit]:
        """A model for each fold or, without folds, one for all the scored strings.

        `fitted` is the learner's model of all the training strings, if there is one already.
        """
        training, count = examples(self.train), len(self.folds)
        if not self.folds:
            model = learner.fit(training) if fitted is None else fitted
            return [FoldFit(model, np.arange(len(self.scored.codes)))]
        return [
            FoldFit(learner.fit(training.take(fold.train), f"fold {number} of {count}"), fold.test)
            for number, fold in enumerate(self.folds, 1)
        ]

    def predictions(self, fits: list[FoldFit]) -> Predictions:
        """Labels for the scored strings, fold by fold."""
        training, scored = examples(self.train), examples(self.scored)
        rows = np.concatenate([fit.rows for fit in fits])
        parts = [predict(fit.model, scored.take(fit.rows)).predicted for fit in fits]
        found = Predictions(scored.labels[rows], np.concatenate(parts), scored.classes)
        seen = None
        if self.test:
            names = self.train.groups, self.test.groups
            seen = seen_in_training(training.strings, scored.strings, *names)
        groups = self.grouping.members(len(scored.labels))[rows]
        return replace(found, rows=rows, groups=groups, seen=seen)

    def error(self, own: Predictions, rival: Predictions | None = None) -> estimates.Estimate:
        """A learner's error, less the rival's if there is one, by the test that fits the data."""
        mistakes = own.mistakes.astype(float) - (rival.mistakes if rival else 0)
        assert own.groups is not None
        return self._over_folds(mistakes) or estimates.of_mistakes(
            mistakes, own.groups, is_paired=rival is not None
        )

    def balanced_error(
        self, own: Predictions, rival: Predictions | None = None
    ) -> estimates.Estimate:
        """Like `error`, where each class counts equally, whatever its size."""
        sizes = np.bincount(own.truth)
        weights = len(own.truth) / np.count_nonzero(sizes) / sizes[own.truth]
        mistakes = weights * (own.mistakes.astype(float) - (rival.mistakes if rival else 0))
        if over_folds := self._over_folds(mistakes):
            return over_folds
        members = np.unique(np.asarray(own.groups), return_inverse=True)[1]
        sums, totals = np.bincount(members, mistakes), np.bincount(members, weights)
        rng, count = np.random.default_rng(0), len(sums)
        draws = (rng.integers(count, size=count) for _ in range(_RESAMPLES))
        resampled = [sums[drawn].sum() / totals[drawn].sum() for drawn in draws]
        return estimates.of_resamples(float(mistakes.mean()), resampled, count, "test string")

    def _over_folds(self, mistakes: NDArray[np.float64]) -> estimates.Estimate | None:
        """None unless there are several folds, and they differ enough for a test."""
        if len(self.folds) < 2:
            return None
        parts = np.split(mistakes, np.cumsum([len(fold.test) for fold in self.folds])[:-1])
        ratio = np.mean([len(fold.test) / len(fold.train) for fold in self.folds])
        estimate = estimates.of_splits([part.mean() for part in parts], float(ratio))
        return estimate if estimate.test else None

    def is_clearly_better(self, first: Predictions, second: Predictions) -> bool:
        lead = self.error(second, first)
        is_sure = self.is_held_out and lead.p_value() < estimates.ALPHA
        return is_sure and lead.value > _WORTHWHILE_LEAD


def _deal(sample: LabelledStrings, grouping: Grouping, asked: int | None, seed: int) -> list[Fold]:
    """Few enough folds that each can have the two largest classes; none if that is under two."""
    codes = np.array(sample.codes)
    refuse_few_groups(sample, grouping, asked or 2)
    if grouping.times is None:
        count = min(asked or _USUAL_FOLDS, most_folds(codes, grouping))
        return deal_folds(codes, count, seed, grouping, in_turn=True) if count > 1 else []
    if asked:
        folds = deal_folds(codes, asked, seed, grouping)
    else:
        size = max(1, round(TEST_SHARE * len(codes)))
        folds = [hold_out(codes, size, np.random.default_rng(seed), grouping)]
    if not all(len(fold.test) and len(set(codes[fold.train])) > 1 for fold in folds):
        raise InputError(
            "--time-column: no time parts the strings into earlier ones of two classes and later "
            "ones. Use finer times, or fewer folds."
        )
    return folds
