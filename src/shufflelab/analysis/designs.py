"""How a study drew its data, which decides what one independent value is and which test fits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.analysis import estimates
from shufflelab.analysis.columns import has_fixed_test_set
from shufflelab.analysis.estimates import Estimate
from shufflelab.analysis.predictions import Predictions
from shufflelab.analysis.results import Results, corpus_cells
from shufflelab.common.words import sentences

Contrast = Callable[[Any, Any], Any]
"""What a pair's two values are made into, such as their difference."""

# Within a repeat, each value of these axes has strings and a target of its own: the string length,
# a toric source, and a language of MLRegTest. The values of all other axes share theirs.
_DRAWN_APART = ("n", "source", "alphabet_size", "width", "variant")
_OF_TEST_STRINGS = ("test_", "true_", "false_", "precision", "recall", "majority_", "unseen_")
MISTAKES = ("test_error", "test_accuracy")
"""The measures that only count the test strings that are labelled wrongly."""
_SHARES = (*MISTAKES, "train_error", "exact_error", "long_error")
_UNITS = {
    "repeat": "The unit is a repeat.",
    "split": "The unit is a split of the file; splits share strings, so the uncertainty is "
    "widened as by Nadeau and Bengio.",
    "test string": "The unit is a test string; repeats only average out the learner's seed.",
    "group": "The unit is a group of test strings; repeats only average out the learner's seed.",
    "data set": "The unit is a data set.",
}


def log_ratio(first: Any, second: Any) -> Any:
    """The contrast for "how many times". It is NaN unless both values are above 0."""
    return np.log(np.where(first > 0, first, nan) / np.where(second > 0, second, nan))


def values_of(runs: pd.DataFrame, metric: str) -> pd.Series:
    """Each run's value, and NaN for a run that failed."""
    return runs[metric].astype(float).where(runs["status"] == "ok")


def unit_note(units: Sequence[str]) -> str:
    """What one independent value is, for the caption of a table with estimates of these units."""
    kinds = list(dict.fromkeys(units))
    notes = [_UNITS[unit] for unit in kinds]
    if len(kinds) > 1:
        notes = [note.replace("The unit", "In some rows the unit") for note in notes]
    return sentences(*notes)


def independent_values(
    results: Results, runs: pd.DataFrame, draws: Sequence[str] | None = None, how: str = "mean"
) -> pd.Series:
    """The column `value`, joined by `how` over the runs that share a draw or a data set.

    It is NaN where one of those runs has none. `draws` are the axes that are drawn apart.
    """
    corpora = _corpus_numbers(results, runs)
    if len(set(corpora)) > 1 and is_labelled(results, runs):
        keys, how = [pd.Series(corpora, runs.index)], "mean"
    else:
        axes = [axis for axis in _DRAWN_APART if axis in runs] if draws is None else draws
        keys = [runs[axis] for axis in (*axes, "repeat")]
    groups = runs["value"].groupby(keys, dropna=False)
    values = groups.agg(how)
    return values.where(groups.count() == groups.size()) if runs["value"].hasnans else values


def is_labelled(results: Results, runs: pd.DataFrame) -> bool:
    """Whether some of these runs use the user's labelled strings, and not fresh draws."""
    return any(corpus.get("kind") == "labelled" for corpus in _corpora(results, runs))


def estimate(
    results: Results,
    runs: pd.DataFrame,
    metric: str,
    draws: Sequence[str] | None = None,
    contrast: Contrast = np.subtract,
) -> Estimate:
    """The mean of the column `value`, with the test that fits how these runs' data were drawn.

    `runs` are one learner's, or pairs as `pairing.pair` makes them by this `contrast`. Where a
    value is missing, the estimate rests on the others and has no test: those that are missing may
    be the hard ones.
    """
    missing = int(runs["value"].isna().sum())
    present = runs.dropna(subset="value") if 0 < missing < len(runs) else runs
    found = _of_design(results, present, metric, draws, contrast)
    if missing:
        return replace(found, test=None, obstacle=f"{missing} of {len(runs)} values are missing")
    if metric in _SHARES and contrast is np.subtract:
        return replace(found, limits=(-1.0 if "rival_id" in runs else 0.0, 1.0))
    return found


def estimate_of(results: Results, runs: pd.DataFrame, metric: str) -> Estimate:
    """The mean of a measure over one learner's runs."""
    return estimate(results, runs.assign(value=values_of(runs, metric)), metric)


def units_of(results: Results, runs: pd.DataFrame, keys: list[str], metric: str) -> list[str]:
    """The unit of the estimate of each combination of the keys."""
    units = ["repeat"] * runs.groupby(keys, dropna=False).ngroups
    for number, part in labelled_parts(results, runs, keys):
        units[number] = estimate_of(results, part, metric).unit
    return units


def _of_design(
    results: Results,
    runs: pd.DataFrame,
    metric: str,
    draws: Sequence[str] | None,
    contrast: Contrast,
) -> Estimate:
    values = independent_values(results, runs, draws)
    if not is_labelled(results, runs):
        return estimates.of_repeats(values)
    corpus, *others = _corpora(results, runs)
    if others:
        return estimates.of_data_sets(values)
    sizes = runs.reindex(columns=["test_strings", "train_strings"])
    if not has_fixed_test_set(corpus):
        found = estimates.of_splits(values, (sizes["test_strings"] / sizes["train_strings"]).mean())
        if found.standard_error != 0 or metric not in MISTAKES:
            return found
        # Stratified splits can all agree by their construction. The strings still tell the spread.
        return _on_test_strings(results, runs, metric, values, contrast) or found
    if not metric.startswith(_OF_TEST_STRINGS):
        return estimates.of_repeats(values)
    if on_strings := _on_test_strings(results, runs, metric, values, contrast):
        return on_strings
    obstacle = f"on a fixed test set a test needs {metric} string by string, and it was not kept"
    count = int(sizes["test_strings"].fillna(0).max())
    return Estimate(float(values.mean()), nan, count, "test string", obstacle=obstacle)


def _on_test_strings(
    results: Results, runs: pd.DataFrame, metric: str, by_repeat: pd.Series, contrast: Contrast
) -> Estimate | None:
    """From the runs' predictions. None if the folder does not hold what that takes."""
    ids = runs.filter(["run_id", "rival_id"]).to_numpy().tolist()
    if not ids or not all(run_id in results.predicted_runs for row in ids for run_id in row):
        return None
    predictions = [list(map(results.predictions_of, row)) for row in ids]
    seed_variance = float(np.nan_to_num(by_repeat.var() / len(by_repeat)))
    strings = pd.concat(map(_mistakes, predictions)).groupby("row").mean()
    is_paired = "rival_id" in runs
    if metric in MISTAKES and contrast is np.subtract:
        per_string = strings["mistake"]
        if metric == "test_accuracy":
            per_string = -per_string if is_paired else 1 - per_string
        return estimates.of_mistakes(per_string, strings["group"], is_paired, seed_variance)
    if not all(metric in each.resampled for row in predictions for each in row):
        return None
    sides = [[each.resampled[metric] for each in row] for row in predictions]
    resampled = np.mean([contrast(*side) if is_paired else side[0] for side in sides], axis=0)
    count = strings["group"].nunique()
    unit = "group" if count < len(strings) else "test string"
    return estimates.of_resamples(float(by_repeat.mean()), resampled, count, unit, seed_variance)


def _mistakes(side_by_side: list[Predictions]) -> pd.DataFrame:
    """For each test string: whether a run erred on it, less whether its rival did."""
    own, *rival = side_by_side
    mistakes = own.mistakes.astype(float) - (rival[0].mistakes if rival else 0)
    return pd.DataFrame({"row": own.rows, "group": own.groups, "mistake": mistakes})


def _corpora(results: Results, runs: pd.DataFrame) -> list[dict[str, Any]]:
    """The study's entries for the corpora of these runs."""
    return [results.corpus_entries[n] for n in dict.fromkeys(_corpus_numbers(results, runs))]


def _corpus_numbers(results: Results, runs: pd.DataFrame) -> list[int]:
    """For each run, the place of its corpus in `results.corpus_entries`."""
    if len(results.corpus_entries) == 1:
        return [0] * len(runs)
    cells = corpus_cells(runs)
    numbers = {each: results.corpus_entries.index(results.corpus_at(*each)) for each in {*cells}}
    return [numbers[each] for each in cells]


def labelled_parts(
    results: Results, runs: pd.DataFrame, keys: list[str]
) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each combination of the keys whose runs are not fresh draws, after its number."""
    if is_labelled(results, runs):
        for number, (_, part) in enumerate(runs.groupby(keys, sort=False, dropna=False)):
            if is_labelled(results, part):
                yield number, part
