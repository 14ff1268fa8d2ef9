"""How a study drew its data, which decides what one independent value is and which test fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.analysis import estimates
from shufflelab.analysis.columns import Measure, unseen_column
from shufflelab.analysis.estimates import Estimate
from shufflelab.analysis.held_out import Contrast, HeldOut, Sides, estimate_held_out
from shufflelab.analysis.predictions import Predictions
from shufflelab.analysis.provenance import StoredCorpus
from shufflelab.analysis.rank_tests import of_data_sets
from shufflelab.analysis.results import Results, corpus_cells
from shufflelab.common.words import sentences

_UNITS = {
    "repeat": "The unit is a repeat.",
    "split": "The unit is a split of the file; splits share strings, so the uncertainty is "
    "widened as by Nadeau and Bengio.",
    "test string": "The unit is a test string; repeats only average out the learner's seed.",
    "group": "The unit is a group of test strings; repeats only average out the learner's seed.",
    "data set": "The unit is a data set.",
}
_OF_A_SPLIT = ["test_strings", "train_strings", "train_available", "takes_seed", "rival_takes_seed"]


def log_ratio(first: Any, second: Any) -> Any:
    """The contrast for "how many times". It is NaN unless both values are above 0."""
    return np.log(np.where(first > 0, first, nan) / np.where(second > 0, second, nan))


def values_of(runs: pd.DataFrame, metric: str) -> pd.Series:
    """Each run's value, and NaN for a run that failed."""
    return runs[metric].astype(float).where(runs["status"] == "ok")


def judged_values(results: Results, runs: pd.DataFrame, metric: str) -> pd.Series:
    """The values that stars and verdicts rest on: without the test strings that training held."""
    values, twin = values_of(runs, metric), unseen_column(metric)
    if twin not in runs:
        return values
    return values.mask(_has_seen_strings(results, runs), values_of(runs, twin))


def unseen_note(results: Results, runs: pd.DataFrame) -> str:
    """For the caption of a table that compares these runs. Empty if no test string was seen."""
    if not _has_seen_strings(results, runs).any():
        return ""
    return "Comparisons leave out the test strings that are in the training set too."


def rests_on_unseen(results: Results, runs: pd.DataFrame, metric: str) -> bool:
    """Whether stars and verdicts on this measure must leave out some test strings."""
    measure = results.measure(metric)
    is_of_all = measure.is_of_test_strings and not measure.is_of_unseen
    return is_of_all and bool(_has_seen_strings(results, runs).any())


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
        if draws is None:
            draws = [axis for axis in runs if results.kind.axis(axis).has_own_data]
        keys = [runs[axis] for axis in (*draws, "repeat")]
    groups = runs["value"].groupby(keys, dropna=False)
    values = groups.agg(how)
    return values.where(groups.count() == groups.size()) if runs["value"].hasnans else values


def is_labelled(results: Results, runs: pd.DataFrame) -> bool:
    """Whether some of these runs use the user's labelled strings, and not fresh draws."""
    return any(corpus.is_labelled for corpus in _corpora(results, runs))


def estimate(
    results: Results,
    runs: pd.DataFrame,
    metric: str,
    draws: Sequence[str] | None = None,
    contrast: Contrast = np.subtract,
) -> Estimate:
    """The mean of the column `value`, with the test that fits how these runs' data were drawn.

    `runs` are one learner's with their `judged_values`, or pairs as `pairing.pair` makes them by
    this `contrast`. Where a value is missing, the estimate rests on the others and has no test:
    those that are missing may be the hard ones.
    """
    if not rests_on_unseen(results, runs, metric):
        return _estimate(results, runs, metric, draws, contrast)
    if "test_strings" in runs and runs["seen_strings"].eq(runs["test_strings"]).all():
        obstacle = "training holds every test string; if they are real draws, set split_copies"
    elif (twin := unseen_column(metric)) in runs:
        return _estimate(results, runs, twin, draws, contrast)
    else:
        obstacle = f"training holds some test strings, and {metric} was not kept without them"
    return _untested(_estimate(results, runs, metric, draws, contrast), obstacle)


def estimate_of(results: Results, runs: pd.DataFrame, metric: str) -> Estimate:
    """The mean of a measure over one learner's runs, just as their column has it."""
    return _estimate(results, runs.assign(value=values_of(runs, metric)), metric, None, np.subtract)


def units_of(results: Results, runs: pd.DataFrame, keys: list[str], metric: str) -> list[str]:
    """The unit of the estimate of each combination of the keys."""
    units = ["repeat"] * runs.groupby(keys, dropna=False).ngroups
    for number, part in labelled_parts(results, runs, keys):
        units[number] = estimate_of(results, part, metric).unit
    return units


def _estimate(
    results: Results,
    runs: pd.DataFrame,
    metric: str,
    draws: Sequence[str] | None,
    contrast: Contrast,
) -> Estimate:
    missing = int(runs["value"].isna().sum())
    present = runs.dropna(subset="value") if 0 < missing < len(runs) else runs
    found = _of_design(results, present, metric, draws, contrast)
    if missing:
        obstacle = f"{missing} of {len(runs)} values are missing, and a test needs them all"
        return _untested(found, obstacle)
    if contrast is not np.subtract:
        return found
    least, most = results.measure(metric).limits
    is_paired = "rival_id" in runs
    return replace(found, limits=(least - most, most - least) if is_paired else (least, most))


def _untested(found: Estimate, obstacle: str) -> Estimate:
    return replace(found, test=None, obstacle=obstacle, least_repeats=0)


def _of_design(
    results: Results,
    runs: pd.DataFrame,
    metric: str,
    draws: Sequence[str] | None,
    contrast: Contrast,
) -> Estimate:
    values, measure = independent_values(results, runs, draws), results.measure(metric)
    if not is_labelled(results, runs):
        return _of_fresh_draws(values, runs, measure)
    corpus, *others = _corpora(results, runs)
    if others:
        return of_data_sets(values)
    facts = runs.reindex(columns=_OF_A_SPLIT).astype(float)
    predictions = [] if runs["value"].hasnans else _predictions(results, runs, measure)
    scores = HeldOut(
        runs["value"].groupby(runs["repeat"]).mean().to_numpy(float),
        predictions,
        corpus.has_fixed_test_set,
        test_strings=int(facts["test_strings"].fillna(0).max()),
        test_per_training=_test_per_training(facts, corpus, predictions),
        periods=(corpus.folds or 0) if corpus.time_column and not measure.is_time else 0,
        takes_seed=bool((facts[["takes_seed", "rival_takes_seed"]] > 0).any(axis=None)),
    )
    return estimate_held_out(scores, metric, measure, contrast)


def _of_fresh_draws(values: pd.Series, runs: pd.DataFrame, measure: Measure) -> Estimate:
    overlap = _text_overlap(runs) if measure.is_of_test_strings else 0.0
    if overlap == inf:
        obstacle = "each repeat tests on the whole text; lower test_size, or add text"
        found = _untested(estimates.of_repeats(values), obstacle)
    else:
        found = estimates.of_repeats(values, overlap)
    return replace(found, repeats=runs["repeat"].nunique())


def _text_overlap(runs: pd.DataFrame) -> float:
    """The strings of a test text that a repeat takes, over those that it leaves.

    It matters only for a given target. One that is drawn anew makes new examples of old strings.
    """
    if not {"target_kind", "test_size", "test_available"} <= {*runs}:
        return 0.0
    given = runs[(runs["target_kind"] == "given") & runs["test_available"].notna()]
    taken, available = (given[name].astype(float) for name in ("test_size", "test_available"))
    return float((taken / (available - taken)).sum()) / max(len(runs), 1)


def _test_per_training(
    facts: pd.DataFrame, corpus: StoredCorpus, predictions: list[list[Sides]]
) -> float:
    """A small sample of a large file shares few strings with the next, so the whole file counts."""
    available = facts["train_available"].fillna(facts["train_strings"])
    if facts["train_available"].isna().all() and predictions and not corpus.time_column:
        # Older runs do not say, but the file has at least the strings that some repeat tested on.
        rows = np.concatenate([np.asarray(runs[0][0].rows) for runs in predictions])
        available = available.clip(lower=len(np.unique(rows)) - facts["test_strings"])
    return float((facts["test_strings"] / available).mean())


def _predictions(results: Results, runs: pd.DataFrame, measure: Measure) -> list[list[Sides]]:
    """For each repeat, those of its runs and their rivals; none unless the folder holds them all.

    A time needs none, as it is measured anew even where a split is made again.
    """
    ids = runs.filter(["run_id", "rival_id"]).to_numpy().tolist()
    if measure.is_time or not all(run in results.predicted_runs for row in ids for run in row):
        return []
    by_repeat: dict[int, list[Sides]] = {repeat: [] for repeat in sorted(set(runs["repeat"]))}
    for repeat, row in zip(runs["repeat"], ids, strict=True):
        sides = [results.predictions_of(run_id) for run_id in row]
        by_repeat[repeat].append(list(map(_unseen, sides)) if measure.is_of_unseen else sides)
    return list(by_repeat.values())


def _unseen(kept: Predictions) -> Predictions:
    """Where training held no test string, each score is its own twin."""
    if kept.seen is not None and kept.seen.any():
        return kept.unseen
    twins = {unseen_column(column): values for column, values in kept.resampled.items()}
    return replace(kept, resampled=kept.resampled | twins)


def _has_seen_strings(results: Results, runs: pd.DataFrame) -> pd.Series:
    """Whether each run was tested on strings that it trained on, and that are no real draws."""
    if "seen_strings" not in runs or not (entries := results.corpus_entries):
        return pd.Series(False, runs.index)
    are_draws = [entries[number].split_copies for number in _corpus_numbers(results, runs)]
    return (runs["seen_strings"].astype(float) > 0) & ~np.array(are_draws, bool)


def _corpora(results: Results, runs: pd.DataFrame) -> list[StoredCorpus]:
    """The study's entries for the corpora of these runs."""
    if not (entries := results.corpus_entries):
        return []
    return [entries[number] for number in dict.fromkeys(_corpus_numbers(results, runs))]


def _corpus_numbers(results: Results, runs: pd.DataFrame) -> list[int]:
    """For each run, the place of its corpus in `results.corpus_entries`."""
    if len(entries := results.corpus_entries) < 2:
        return [0] * len(runs)
    cells = corpus_cells(runs)
    numbers = {cell: entries.index(results.study.corpus_at(*cell)) for cell in set(cells)}
    return [numbers[cell] for cell in cells]


def labelled_parts(
    results: Results, runs: pd.DataFrame, keys: list[str]
) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each combination of the keys whose runs are not fresh draws, after its number."""
    if is_labelled(results, runs):
        for number, (_, part) in enumerate(runs.groupby(keys, sort=False, dropna=False)):
            if is_labelled(results, part):
                yield number, part
