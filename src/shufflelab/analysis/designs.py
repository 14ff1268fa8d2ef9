"""How a study drew its data, which decides what one independent value is and which test fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.analysis import estimates
from shufflelab.analysis.estimates import Estimate
from shufflelab.analysis.held_out import Contrast, HeldOut, Sides, estimate_held_out
from shufflelab.analysis.provenance import StoredCorpus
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

    `runs` are one learner's, or pairs as `pairing.pair` makes them by this `contrast`. Where a
    value is missing, the estimate rests on the others and has no test: those that are missing may
    be the hard ones.
    """
    missing = int(runs["value"].isna().sum())
    present = runs.dropna(subset="value") if 0 < missing < len(runs) else runs
    found = _of_design(results, present, metric, draws, contrast)
    if missing:
        return replace(found, test=None, obstacle=f"{missing} of {len(runs)} values are missing")
    if contrast is not np.subtract:
        return found
    least, most = results.measure(metric).limits
    is_paired = "rival_id" in runs
    return replace(found, limits=(least - most, most - least) if is_paired else (least, most))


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
    scores = HeldOut(
        values.to_numpy(float),
        corpus.has_fixed_test_set,
        test_strings=int(sizes["test_strings"].fillna(0).max()),
        test_per_training=(sizes["test_strings"] / sizes["train_strings"]).mean(),
        predictions=lambda: _predictions(results, runs),
    )
    return estimate_held_out(scores, metric, results.measure(metric), contrast)


def _predictions(results: Results, runs: pd.DataFrame) -> list[Sides]:
    """Those of each run and of its rival; none unless the folder holds them all."""
    ids = runs.filter(["run_id", "rival_id"]).to_numpy().tolist()
    if not all(run_id in results.predicted_runs for row in ids for run_id in row):
        return []
    return [list(map(results.predictions_of, row)) for row in ids]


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
