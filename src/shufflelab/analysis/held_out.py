"""The test for scores on the user's own labelled strings, in studies and in `shufflelab learn`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np

from shufflelab.analysis import estimates
from shufflelab.analysis.columns import Measure
from shufflelab.analysis.estimates import Estimate, Floats
from shufflelab.analysis.predictions import Predictions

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
    """One for each split or, on a fixed test set, for each repeat."""
    has_fixed_test_set: bool
    test_strings: int
    test_per_training: float
    predictions: Callable[[], Sequence[Sides]]
    """Those of each run; none if they were not kept. Only some tests load them."""


def estimate_held_out(
    scores: HeldOut, column: str, measure: Measure, contrast: Contrast = np.subtract
) -> Estimate:
    """The mean of the values, with the test that fits how the strings were divided."""
    if not scores.has_fixed_test_set:
        found = estimates.of_splits(scores.values, scores.test_per_training)
        if found.standard_error != 0:
            return found
        # Stratified splits can all agree by their construction. The strings still tell the spread.
        return _on_test_strings(scores, column, measure, contrast) or found
    if not measure.is_of_test_strings:
        return estimates.of_repeats(scores.values)
    if on_strings := _on_test_strings(scores, column, measure, contrast):
        return on_strings
    obstacle = f"on a fixed test set a test needs {column} string by string, and it was not kept"
    mean = float(scores.values.mean())
    return Estimate(mean, nan, scores.test_strings, "test string", obstacle=obstacle)


def with_bootstrap(predictions: Predictions, scores: Mapping[str, Score]) -> Predictions:
    """Add each score on resamples of the test strings' groups, which are the same for every run.

    Each group is taken a Poisson number of times that depends on nothing but its number. So runs
    that test on different parts of one file agree on the groups that they share.
    """
    groups = predictions.groups
    assert groups is not None
    values, places = np.full((len(scores), _RESAMPLES), nan), np.arange(len(groups))
    for index in range(_RESAMPLES):
        times = np.random.default_rng(index).poisson(size=groups.max() + 1)[groups]
        if times.any():
            resample = predictions.take(np.repeat(places, times))
            values[:, index] = [score(resample) for score in scores.values()]
    return replace(predictions, resampled=dict(zip(scores, values, strict=True)))


def _on_test_strings(
    scores: HeldOut, column: str, measure: Measure, contrast: Contrast
) -> Estimate | None:
    """From the runs' predictions. None if they do not hold what that takes."""
    if not (runs := scores.predictions()):
        return None
    repeats, is_paired = len(scores.values), len(runs[0]) == 2
    seed_variance = float(scores.values.var(ddof=1)) / repeats if repeats > 1 else 0.0
    mistakes, groups = _by_string(runs)
    if measure.counts_mistakes and contrast is np.subtract:
        if measure.better == "higher":
            mistakes = -mistakes if is_paired else 1 - mistakes
        return estimates.of_mistakes(mistakes, groups, is_paired, seed_variance)
    if not all(column in side.resampled for sides in runs for side in sides):
        return None
    by_run = [[side.resampled[column] for side in sides] for sides in runs]
    resampled = np.mean([contrast(*sides) if is_paired else sides[0] for sides in by_run], axis=0)
    count = len(np.unique(groups))
    unit = "group" if count < len(groups) else "test string"
    mean = float(scores.values.mean())
    return estimates.of_resamples(mean, resampled, count, unit, seed_variance)


def _by_string(runs: Sequence[Sides]) -> tuple[Floats, Any]:
    """For each test string: the share of runs that erred, less the rival's; and its group."""
    rows = np.concatenate([np.asarray(own.rows) for own, *_ in runs])
    groups = np.concatenate([np.asarray(own.groups) for own, *_ in runs])
    mistakes = np.concatenate(
        [own.mistakes.astype(float) - (rival[0].mistakes if rival else 0) for own, *rival in runs]
    )
    _, firsts, strings = np.unique(rows, return_index=True, return_inverse=True)
    return np.bincount(strings, mistakes) / np.bincount(strings), groups[firsts]
