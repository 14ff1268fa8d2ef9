"""Learners ranked over several data sets (Demšar, 2006; Benavoli, Corani and Mangili, 2016).

A data set gives each learner one value. Friedman's test asks whether the learners differ at all,
and then Wilcoxon's, with Holm's correction over all pairs, which of them do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count
from math import nan
from typing import NamedTuple

import pandas as pd

from shufflelab.analysis.columns import no_direction
from shufflelab.analysis.designs import judged_values
from shufflelab.analysis.estimates import ALPHA, DECIMALS
from shufflelab.analysis.holm import holm
from shufflelab.analysis.pairing import (
    check_measure,
    series_of,
    usual_baseline,
    varying_axes,
    with_accuracy,
    with_series,
)
from shufflelab.analysis.rank_tests import friedman_test, signed_rank_test
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted, in_a_row, number, sentences

MIN_DATA_SETS = 3
_PAIR_COLUMNS = ["learner", "other", "wins", "ties", "losses", "p_value"]


class Friedman(NamedTuple):
    statistic: float
    p_value: float


@dataclass(frozen=True)
class Ranking:
    """The ranks by one measure. Only learners that have a value on every data set get one."""

    values: pd.DataFrame
    """A row for each data set, and a column for each learner. NaN where any run has no value."""
    is_lower_better: bool
    baseline: str
    pooled: Sequence[str] = ()
    """The axes over which a value is averaged, besides the repeats."""

    @cached_property
    def _losses(self) -> pd.DataFrame:
        """The values that are ranked, turned so that less is better.

        Leaving out the data sets on which a learner failed would flatter it.
        """
        complete = self.values.dropna(how="all").dropna(axis="columns").round(DECIMALS)
        complete = complete if len(complete) else pd.DataFrame()
        return complete if self.is_lower_better else -complete

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """The best first. Equal values share the mean of their ranks."""
        return self._losses.rank(axis="columns").mean().sort_values(kind="stable")

    @cached_property
    def friedman(self) -> Friedman | None:
        """Two learners need no such test."""
        ranks = self._losses.rank(axis="columns")
        return Friedman(*friedman_test(ranks)) if ranks.shape[1] > 2 else None

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each pair of learners, with the better ranked first."""
        rows = [
            (*pair, *self._record(*pair), signed_rank_test(self._gaps(*pair)))
            for pair in combinations(self.mean_ranks.index, 2)
        ]
        frame = pd.DataFrame(rows, columns=_PAIR_COLUMNS)
        frame["p_holm"] = holm(frame["p_value"])
        some_differ = self.friedman is None or self.friedman.p_value < ALPHA
        return frame.assign(differ=(frame["p_holm"] < ALPHA) & some_differ)

    def _gaps(self, learner: str, other: str) -> pd.Series:
        return self._losses[learner] - self._losses[other]

    def _record(self, learner: str, other: str) -> tuple[int, int, int]:
        gaps = self._gaps(learner, other)
        return int((gaps < 0).sum()), int((gaps == 0).sum()), int((gaps > 0).sum())

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each learner. docs/comparing.md describes the columns."""
        ranked = list(self.mean_ranks.index)
        baseline = self.baseline if self.baseline in ranked else next(iter(ranked), None)
        tests = {frozenset((row.learner, row.other)): row for row in self.pairs.itertuples()}
        rows = {}
        for learner in ranked:
            test = tests.get(frozenset((learner, baseline)))
            record = self._record(learner, str(baseline))
            rows[learner] = [*record, test.p_holm if test else nan, bool(test and test.differ)]
        frame = pd.DataFrame.from_dict(
            rows, "index", columns=["wins", "ties", "losses", "p_holm", "differs"]
        )
        frame = frame.reindex([*ranked, *self._unranked])
        frame.insert(0, "mean_rank", self.mean_ranks)
        frame.insert(1, "mean", self.values.loc[self._losses.index, ranked].mean())
        frame.insert(2, "data_sets", self.values.count())
        frame.insert(3, "baseline", baseline)
        p_friedman = self.friedman.p_value if self.friedman else nan
        return frame.assign(p_friedman=p_friedman).reset_index(names="learner")

    @property
    def _unranked(self) -> list[str]:
        return [name for name in self.values if name not in self.mean_ranks]

    @cached_property
    def groups(self) -> list[list[str]]:
        """The longest rows of neighbours in rank of which no two differ."""
        order = list(self.mean_ranks.index)
        apart = {(row.learner, row.other) for row in self.pairs.itertuples() if row.differ}
        groups: list[list[str]] = []
        for first in range(len(order)):
            last = first + 1
            while last < len(order) and not {(n, order[last]) for n in order[first:last]} & apart:
                last += 1
            if last - first > 1 and not (groups and order[last - 1] in groups[-1]):
                groups.append(order[first:last])
        return groups

    @property
    def ungrouped(self) -> list[list[str]]:
        """The pairs that do not differ, though a pair between them in rank does."""
        alike = self.pairs.loc[~self.pairs["differ"], ["learner", "other"]].to_numpy().tolist()
        return [pair for pair in alike if not any({*pair} <= {*group} for group in self.groups)]

    @property
    def shortage(self) -> str:
        """Why no two learners can be told apart, whatever their values. Empty if they can."""
        size, learners = self._losses.shape
        if learners < 2:
            return "Fewer than two learners have a value on every data set, so none are compared."
        # Winning on every data set gives Wilcoxon's least p-value, which Holm's method multiplies.
        needed = next(n for n in count(1) if len(self.pairs) * 2 / 2**n < ALPHA)
        if size >= needed:
            return ""
        return (
            f"There are too few data sets to decide anything: with {learners} learners, a "
            f"significant difference takes at least {needed}, and there are {size}."
        )

    @property
    def note(self) -> str:
        """What the tests found, and what was left out."""
        test = ""
        if self.friedman:
            statistic, p_value = self.friedman
            found = "." if p_value < ALPHA else ", so no pair counts as different."
            test = (
                f"Friedman's test gives χ² = {number(statistic)} and p = {number(p_value)}{found}"
            )
        empty = self.values.index[self.values.isna().all(axis="columns")]
        lacking = [
            f"{name} ({counted(int(self.values[name].drop(empty).isna().sum()), 'data set')})"
            for name in self._unranked
        ]
        return sentences(
            f"Values are averaged over {in_a_row(self.pooled)}." if self.pooled else "",
            test,
            self.shortage,
            f"No learner has a value on {in_a_row(empty)}." if len(empty) else "",
            f"Not ranked, as values are missing: {in_a_row(lacking)}." if lacking else "",
        )


def data_set_count(runs: pd.DataFrame) -> int:
    return runs["corpus"].nunique() if {"corpus", "learner"} <= {*runs} else 0


def ranking(
    results: Results,
    runs: pd.DataFrame,
    metric: str = "test_error",
    learners: Sequence[str] | None = None,
    baseline: str | None = None,
    prefer: str | None = None,
) -> Ranking:
    """Rank the learners of these runs, or some of them, on each corpus by their mean."""
    if (size := data_set_count(runs)) < MIN_DATA_SETS:
        raise InputError(
            f"There are too few data sets for ranks: it takes {MIN_DATA_SETS} under grid.corpus, "
            f"and these runs have {max(size, 1)}."
        )
    runs = with_series(with_accuracy(runs.dropna(subset="corpus")))
    check_measure(runs, metric)
    if prefer not in (None, "higher", "lower"):
        raise InputError(f"prefer: write higher or lower, not {prefer!r}.")
    if not (better := prefer or results.measure(metric).better):
        raise InputError(f"There are no ranks, as {no_direction(metric)}.")
    shown = series_of(runs, learners or runs["learner"].unique(), "learners")
    named = baseline or usual_baseline(results)
    is_known = baseline or named in {*runs["learner"], *runs["series"]}
    reference = series_of(runs, [named], "baseline")[0] if is_known else ""
    runs = runs[runs["series"].isin(shown)]
    judged = judged_values(results, runs, metric)
    cells = judged.groupby([runs["corpus"], runs["series"]], sort=False)
    # With `up_to`, a learner may lack points of the grid, and its mean would be of easier ones.
    is_whole = cells.count() == cells.size().groupby(level="corpus").transform("max")
    values = cells.mean().where(is_whole).unstack()
    values = values.reindex(index=runs["corpus"].unique(), columns=shown)
    axes = [axis for axis in varying_axes(results) if axis not in ("corpus", "grid")]
    pooled = [axis for axis in axes if runs[axis].nunique() > 1]
    return Ranking(values, better == "lower", reference if reference in shown else shown[0], pooled)
