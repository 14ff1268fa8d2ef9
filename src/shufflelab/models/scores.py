"""A learner's scores beside its baselines, and the sentences that go with them."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from shufflelab.analysis.predictions import Predictions
from shufflelab.data.grouping import hashable
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.learners.folds import Rows
from shufflelab.models.chosen_learner import ChosenLearner
from shufflelab.models.evaluation import Evaluation, FoldFit
from shufflelab.models.model import Model

NGRAMS, MAJORITY = "n-gram baseline", "majority baseline"
# Symbols times classes. Past this, the baseline would take longer than most would wait for it.
_MAX_BASELINE_WORK = 10_000_000


@dataclass(frozen=True)
class Scores:
    """`predictions` has a row for the learner, and then one for each of its rivals."""

    trial: Evaluation
    learner: str
    fits: list[FoldFit]
    predictions: dict[str, Predictions]

    @classmethod
    def measure(
        cls, trial: Evaluation, learner: ChosenLearner, fitted: object, model: Model | None
    ) -> Self:
        train, rivals = trial.train, {}
        if learner.name == "rules" and model and isinstance(model.hypothesis, ShuffleIdeal):
            # One plain pattern is all that `search` can learn, so it is the natural comparison.
            rivals["search"] = "search"
        work = sum(map(len, train.strings)) * len(train.classes.names)
        if learner.name != "ngram-logistic" and work <= _MAX_BASELINE_WORK:
            rivals[NGRAMS] = "ngram-logistic"
        rivals[MAJORITY] = "majority"
        fits = trial.fits(learner, fitted)
        predictions = {learner.name: trial.predictions(fits)}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for row, name in rivals.items():
                predictions[row] = trial.predictions(trial.fits(learner.rival(name)))
        return cls(trial, learner.name, fits, predictions)

    @property
    def own(self) -> Predictions:
        return self.predictions[self.learner]

    @property
    def unseen_rows(self) -> Rows:
        """Those of the scored strings that a verdict may rest on."""
        return np.asarray(self.trial.unseen(self.own).rows)

    @property
    def beats_chance(self) -> bool:
        """Whether the learner is clearly better than chance on strings that it has not seen."""
        return self.trial.beats_chance(self.own)

    def notes(self) -> Iterator[str]:
        if copies := _copies(self.trial, self.own):
            yield copies
        if count := self.trial.left_out:
            what = "their text or group is" if self.trial.train.groups else "they are"
            yield f"Later strings left out of the test, as {what} in training too: {count:,}."
        ngrams = self.predictions.get(NGRAMS)
        if ngrams is None and self.learner != "ngram-logistic":
            yield "The n-gram baseline is left out at this size; --learner ngram-logistic runs it."
        is_beaten = ngrams and self.trial.is_clearly_better(ngrams, self.own)
        if is_beaten and self.learner != "scorecard":
            yield "The n-gram baseline is clearly better. Try --learner scorecard."


def title(trial: Evaluation) -> str:
    layout, count = trial.train.layout, len(trial.folds)
    if trial.test:
        return f"Tested on {description(trial.test).removesuffix('.')}"
    if not count:
        return "On the training strings themselves, which flatters the learner"
    title = f"Cross-validated in {count} folds"
    if layout.time_column:
        tested = len(trial.folds[0].test)
        later = f"the last {tested + trial.left_out:,} strings"
        later = f"{tested:,} of {later}" if trial.left_out else later
        later = later if count == 1 else f"each of {count} periods"
        title = f"Tested on {later} by {layout.time_column}, after training on the earlier ones"
    return f"{title}, with each {layout.group_column} on one side" if layout.group_column else title


def description(sample: LabelledStrings) -> str:
    lengths = list(map(len, sample.strings))
    span = " to ".join(f"{length:,}" for length in sorted({min(lengths), max(lengths)}))
    classes = f"in {len(set(sample.codes)):,} classes"
    if (positive := sample.classes.positive) is not None:
        label = f" ({positive})" if not sample.is_pair else ""
        classes = f"{sum(sample.codes):,} of them positive{label}"
    return (
        f"{sample.name}: {len(lengths):,} strings of length {span} over "
        f"{len(set().union(*sample.strings)):,} symbols, {classes}."
    )


def _copies(trial: Evaluation, own: Predictions) -> str:
    """Strings seen in training make a score look better than it is on new ones."""
    if own.seen is not None:
        what = "whose text or group is" if trial.train.groups else "that are"
        said = f"Test strings {what} in the training set too: {own.seen.sum():,}."
        if trial.leaves_out_seen(own):
            return f"{said} Comparisons with chance and between learners leave them out."
        return said if own.seen.any() else ""
    strings = list(map(hashable, trial.train.strings))
    if not (count := len(strings) - len(set(strings))):
        return ""
    said = f"Strings that repeat an earlier one: {count:,}."
    groups = trial.grouping.members(len(strings))
    is_kept_together = len(set(zip(strings, groups, strict=True))) == len(set(strings))
    if is_kept_together and trial.folds:
        return f"{said} Copies stay on one side of each split."
    return said
