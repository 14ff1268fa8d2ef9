"""The test for scores on the user's own labelled strings, in studies and in `shufflelab learn`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, nan
from typing import Any

import numpy as np

from shufflelab.analysis import estimates
from shufflelab.analysis.columns import Measure
from shufflelab.analysis.estimates import DECIMALS, MIN_REPEATS, Estimate, Floats, Seeds
from shufflelab.analysis.grouped import GroupedValues
from shufflelab.analysis.predictions import Array, Predictions

Contrast = Callable[[Any, Any], Any]
"""What a pair's two values are made into, such as their difference."""
Score = Callable[[Predictions], float | None]
Sides = Sequence[Predictions]
"""A learner's predictions and, in a comparison, then its rival's for the same strings."""

_RESAMPLES = 200


@dataclass(frozen=True)
class HeldOut:
    """The scores of one learner, or its contrasts with a rival, on one file of strings."""

    values: Floats
    """One for each repeat."""
    predictions: Sequence[Sequence[Sides]]
    """For each repeat, those of its runs. Empty if they were not kept."""
    has_fixed_test_set: bool
    test_strings: int
    test_per_training: float
    """The size of a test set over that of the strings which its training set is drawn from."""
    periods: int = 0
    """If the splits are by time: how many there are. Further repeats go through them again."""
    takes_seed: bool = False
    """Whether the claim is about a learner for which another seed may give another model."""

    @cached_property
    def runs(self) -> list[Sides]:
        return [sides for repeat in self.predictions for sides in repeat]

    @property
    def is_paired(self) -> bool:
        return len(self.runs[0]) == 2

    @property
    def splits(self) -> list[int]:
        """For each repeat, a number that is the same for those which test on the same strings."""
        if not self.predictions:
            count = len(self.values)
            return [repeat % (self.periods or count) for repeat in range(count)]
        numbers: dict[bytes, int] = {}
        tested = (np.sort(np.asarray(runs[0][0].rows)).tobytes() for runs in self.predictions)
        return [numbers.setdefault(rows, len(numbers)) for rows in tested]

    @cached_property
    def mistakes(self) -> GroupedValues:
        """For each string that was tested: the share of runs that erred, less the rival's."""
        firsts, strings = self._strings
        owns = [sides[0] for sides in self.runs]
        wrong = np.concatenate([mistakes_of(*sides) for sides in self.runs])
        # Each run counts equally, so that the strings have the same mean as the runs.
        weights = np.concatenate([np.full(len(own.truth), 1 / len(own.truth)) for own in owns])
        totals = np.bincount(strings, weights)
        shares = (np.bincount(strings, weights * wrong) / totals).round(DECIMALS)
        groups = np.concatenate([np.asarray(own.groups) for own in owns])
        return GroupedValues.of(shares, groups[firsts], totals)

    @property
    def truth(self) -> Array:
        """The class of each string of `mistakes`."""
        return np.concatenate([sides[0].truth for sides in self.runs])[self._strings[0]]

    @cached_property
    def _strings(self) -> tuple[Array, Array]:
        """Among all the runs' answers: the first for each string, and the string of each."""
        rows = np.concatenate([np.asarray(sides[0].rows) for sides in self.runs])
        return np.unique(rows, return_index=True, return_inverse=True)[1:]


def mistakes_of(own: Predictions, rival: Predictions | None = None) -> Floats:
    """For each string: whether the learner erred, less whether its rival did."""
    return own.mistakes.astype(float) - (rival.mistakes if rival else 0)


def estimate_held_out(
    scores: HeldOut, column: str, measure: Measure, contrast: Contrast = np.subtract
) -> Estimate:
    """The mean of the values, with the test that fits how the strings were divided."""
    if not scores.has_fixed_test_set:
        return _over_splits(scores, measure, contrast)
    if not measure.is_of_test_strings:
        return estimates.of_repeats(scores.values)
    found = _on_fixed_strings(scores, column, measure, contrast)
    repeats = len(scores.values)
    depends_on_seed = scores.takes_seed if repeats == 1 else _seeds(scores).variance > 0
    if found.test and depends_on_seed and repeats < MIN_REPEATS:
        obstacle = (
            f"the result depends on the seed, so an interval needs {MIN_REPEATS} repeats and "
            f"not {repeats}"
        )
        return replace(found, test=None, obstacle=obstacle, least_repeats=MIN_REPEATS)
    return found


def resampling_counts(groups: Array) -> Iterator[Array]:
    """For each resample of a fixed test set, how many times it takes each string.

    Each group is taken a Poisson number of times that depends on nothing but its number. So runs
    that test on different parts of one file agree on the groups that they share.
    """
    for index in range(_RESAMPLES):
        yield np.random.default_rng(index).poisson(size=groups.max() + 1)[groups]


def with_bootstrap(predictions: Predictions, scores: Mapping[str, Score]) -> Predictions:
    """Add each score on resamples of the test strings' groups, which are the same for every run."""
    values, places = np.full((len(scores), _RESAMPLES), nan), np.arange(len(predictions.truth))
    for index, times in enumerate(resampling_counts(np.asarray(predictions.groups))):
        if times.any():
            resample = predictions.take(np.repeat(places, times))
            values[:, index] = [score(resample) for score in scores.values()]
    return replace(predictions, resampled=dict(zip(scores, values, strict=True)))


def _over_splits(scores: HeldOut, measure: Measure, contrast: Contrast) -> Estimate:
    """Splits can agree by their construction, so the strings themselves must bear the test out."""
    freedom = scores.mistakes.freedom if scores.runs else inf
    found = estimates.of_splits(scores.values, scores.test_per_training, scores.splits, freedom)
    if scores.periods:
        found = replace(found, most_repeats=scores.periods)
    if not scores.runs or found.count < 2:
        return found
    if obstacle := estimates.lack_of_groups(scores.mistakes):
        return replace(found, test=None, obstacle=obstacle)
    if measure.counts_mistakes and contrast is np.subtract:
        on_strings = _of_mistakes(scores, measure, estimates.NO_SEEDS)
        if found.test:
            return estimates.by_both(found, on_strings)
        return replace(on_strings, repeats=len(scores.values))
    return _with_few_strings(found, scores, measure, contrast)


def _on_fixed_strings(
    scores: HeldOut, column: str, measure: Measure, contrast: Contrast
) -> Estimate:
    mean, runs = float(scores.values.mean()), scores.runs
    if runs and measure.counts_mistakes and contrast is np.subtract:
        return _of_mistakes(scores, measure, _seeds(scores))
    if not runs or not all(column in side.resampled for sides in runs for side in sides):
        obstacle = (
            f"on a fixed test set a test needs {column} string by string, and it was not kept"
        )
        return Estimate(mean, nan, scores.test_strings, "test string", obstacle=obstacle)
    by_run = [[side.resampled[column] for side in sides] for sides in runs]
    resampled = np.mean([contrast(*sides) if sides[1:] else sides[0] for sides in by_run], axis=0)
    strings = scores.mistakes
    found = estimates.of_resamples(
        mean, resampled, strings.count, strings.unit, _seeds(scores), strings.freedom
    )
    if obstacle := estimates.lack_of_groups(strings):
        return replace(found, test=None, obstacle=obstacle)
    return _with_few_strings(found, scores, measure, contrast)


def _seeds(scores: HeldOut) -> Seeds:
    values = scores.values.round(DECIMALS)
    variance = float(values.var(ddof=1)) / len(values) if np.ptp(values) > 0 else 0.0
    return Seeds(variance, len(values))


def _of_mistakes(scores: HeldOut, measure: Measure, seeds: Seeds) -> Estimate:
    strings, is_paired = scores.mistakes, scores.is_paired
    values = strings.values
    if measure.better == "higher":
        values = -values if is_paired else 1 - values
    return estimates.of_mistakes(values, strings.members, is_paired, seeds, strings.weights)


def _with_few_strings(
    found: Estimate, scores: HeldOut, measure: Measure, contrast: Contrast
) -> Estimate:
    """Allow for the mistakes that a small class had no chance to show."""
    if not measure.rests_on or contrast is not np.subtract or np.isnan(found.standard_error):
        return found
    strings = scores.mistakes
    deciding = strings.effective_size
    if measure.rests_on == "predicted positives":
        by_run = [[np.mean(side.predicted == 1) for side in sides] for sides in scores.runs]
        deciding *= float(np.mean(by_run, axis=0).min())
    elif measure.rests_on != "strings":
        truth = scores.truth
        classes, sizes = np.unique(truth, return_counts=True)
        if measure.rests_on == "positives" and 1 in classes:
            deciding = strings.take(truth == 1).effective_size
        else:
            rarest = strings.take(truth == classes[sizes.argmin()])
            deciding = min(deciding, len(classes) * rarest.effective_size)
    return estimates.with_step(found, 1 / max(deciding, 1), scores.is_paired)
