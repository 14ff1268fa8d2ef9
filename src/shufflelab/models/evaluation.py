"""How well learners label strings that they have not seen.

The folds, the fits in them and the tests are those of a study with one corpus and the same seed.
"""

import warnings
from dataclasses import dataclass, replace
from math import nan
from typing import Any, NamedTuple, Self

import numpy as np

from shufflelab.analysis import estimates
from shufflelab.analysis.association import association_p_value
from shufflelab.analysis.columns import TEST_ERROR, Measure
from shufflelab.analysis.estimates import Floats
from shufflelab.analysis.grouped import GroupedValues
from shufflelab.analysis.held_out import (
    HeldOut,
    Sides,
    estimate_held_out,
    mistakes_of,
    with_bootstrap,
)
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.errors import InputError
from shufflelab.data.grouping import grouping_of, refuse_few_groups
from shufflelab.data.reading import LabelledStrings
from shufflelab.evaluation.fitting import Examples, learner_seed, predict, training_order
from shufflelab.learners.folds import (
    TEST_SHARE,
    Fold,
    Grouping,
    Rows,
    deal_folds,
    hold_out,
    left_out_counts,
    most_folds,
    seen_in_training,
)
from shufflelab.models.chosen_learner import ChosenLearner

_USUAL_FOLDS = 5
_SCORE = "the score"
_BALANCED_ERROR = replace(TEST_ERROR, counts_mistakes=False, rests_on="classes")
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
    split_copies: bool = False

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
        return cls(train, test, grouping, dealt, split_copies)

    @property
    def scored(self) -> LabelledStrings:
        return self.test or self.train

    @property
    def warnings(self) -> list[str]:
        return self.train.warnings + (self.test.warnings if self.test else [])

    @property
    def is_held_out(self) -> bool:
        return bool(self.test or self.folds)

    @property
    def left_out(self) -> int:
        """How many later strings the splits by time do not test on, as training held them."""
        if self.grouping.times is None or not self.folds:
            return 0
        return sum(left_out_counts(self.folds, len(self.train.codes)))

    def fits(self, learner: ChosenLearner, fitted: object = None) -> list[FoldFit]:
        """A model for each fold or, without folds, one for all the scored strings.

        `fitted` is the learner's model of all the training strings, if there is one already.
        """
        training, count = examples(self.train), len(self.folds)
        if not self.folds:
            model = learner.fit(training) if fitted is None else fitted
            return [FoldFit(model, np.arange(len(self.scored.codes)))]
        fits = []
        for repeat, fold in enumerate(self.folds):
            rows = fold.train[training_order(training.labels[fold.train], learner.seed, repeat)]
            stage, seed = f"fold {repeat + 1} of {count}", learner_seed(learner.seed, repeat)
            fits.append(FoldFit(learner.fit(training.take(rows), stage, seed), fold.test))
        return fits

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

    def leaves_out_seen(self, labels: Predictions) -> bool:
        """Whether verdicts leave out some of these strings, since training held them too."""
        return not self.split_copies and labels.seen is not None and bool(labels.seen.any())

    def unseen(self, labels: Predictions) -> Predictions:
        """The predictions that a verdict may rest on."""
        return labels.unseen if self.leaves_out_seen(labels) else labels

    def error(self, own: Predictions, rival: Predictions | None = None) -> estimates.Estimate:
        """A learner's error, by the test that fits the data.

        With a rival it is the difference of their errors, on the `unseen` strings.
        """
        sides = self._sides(own, rival)
        return self._estimate(mistakes_of(*sides), TEST_ERROR, sides)

    def balanced_error(
        self, own: Predictions, rival: Predictions | None = None
    ) -> estimates.Estimate:
        """Like `error`, where each class counts equally, whatever its size."""
        sides = self._sides(own, rival)
        truth = sides[0].truth
        sizes = np.bincount(truth)
        weights = len(truth) / max(int(np.count_nonzero(sizes)), 1) / sizes[truth]
        if len(self.folds) < 2 and len(truth):
            scores = {_SCORE: lambda each: 1 - each.balanced_accuracy}
            sides = [with_bootstrap(side, scores) for side in sides]
        return self._estimate(weights * mistakes_of(*sides), _BALANCED_ERROR, sides)

    def beats_chance(self, own: Predictions) -> bool:
        """Whether the labels of held-out, unseen strings clearly go with their classes."""
        labels = self.unseen(own)
        # Classes may grow and shrink with time, and to follow that is to learn nothing of strings.
        strata = self._by_fold(labels) if self.grouping.times is not None else [labels]
        p_value = association_p_value(strata, is_cross_validated=len(self.folds) > 1)
        return self.is_held_out and p_value < estimates.ALPHA

    def why_chance_is_untested(self, own: Predictions) -> str:
        """Empty if the held-out strings can show that a learner beats chance."""
        labels = self.unseen(own)
        if not len(labels.truth):
            return "training holds every test string. Test on new strings"
        if len(np.unique(labels.truth)) < 2:
            return "the new strings are all of one class. Test on strings of each class"
        strings = GroupedValues.of(labels.mistakes, np.asarray(labels.groups))
        return estimates.lack_of_groups(strings)

    def _sides(self, own: Predictions, rival: Predictions | None) -> Sides:
        return [self.unseen(own), self.unseen(rival)] if rival else [own]

    def _by_fold(self, labels: Predictions) -> list[Predictions]:
        return [labels.take(part) for part in np.split(np.arange(len(labels.truth)), self._ends)]

    @property
    def _ends(self) -> Rows:
        """Where each fold but the last ends among the predictions."""
        return np.cumsum([len(fold.test) for fold in self.folds[:-1]], dtype=np.intp)

    def _estimate(self, by_string: Floats, measure: Measure, sides: Sides) -> estimates.Estimate:
        if not len(by_string):
            obstacle = "every test string is in the training set too"
            return estimates.Estimate(nan, nan, 0, "test string", obstacle=obstacle)
        ratios = [len(fold.test) / len(fold.train) for fold in self.folds]
        scores = HeldOut(
            np.array([part.mean() for part in np.split(by_string, self._ends)]),
            [[fold] for fold in zip(*map(self._by_fold, sides), strict=True)],
            has_fixed_test_set=len(self.folds) < 2,
            test_strings=len(by_string),
            test_per_training=float(np.mean(ratios or [0])),
        )
        found = estimate_held_out(scores, _SCORE, measure)
        return replace(found, limits=(-1.0 if sides[1:] else 0.0, 1.0))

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
        # scikit-learn warns of a class with fewer strings than folds, which does no harm here.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return deal_folds(codes, count, seed, grouping) if count > 1 else []
    if asked:
        folds = deal_folds(codes, asked, seed, grouping)
    else:
        size = max(1, round(TEST_SHARE * len(codes)))
        folds = [hold_out(codes, size, np.random.default_rng(seed), grouping)]
    for fold, left_out in zip(folds, left_out_counts(folds, len(codes)), strict=True):
        if left_out and not len(fold.test):
            raise InputError(
                f"--time-column: all {left_out:,} strings of a later period, or their groups, "
                "occur earlier too, so none is left to test on. If copies are real draws, set "
                "--split-copies. Otherwise use longer periods or finer groups."
            )
    if not all(len(fold.test) and len(set(codes[fold.train])) > 1 for fold in folds):
        raise InputError(
            "--time-column: no time parts the strings into earlier ones of two classes and later "
            "ones. Use finer times, or fewer folds."
        )
    return folds
