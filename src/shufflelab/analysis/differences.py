"""How two results differ."""

from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.analysis.kept_models import shortened
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted, number
from shufflelab.entries.metrics import Direction

_CIRCUMSTANCES = ("machine", "threads", "message")
_MAX_LEARNERS = 6
_MAX_CHARACTERS = 60


def differences(first: Results, second: Results) -> list[str]:
    """How two results differ, times and machines aside, a line each. Empty if they agree.

    Parameters
    ----------
    first, second : Results
        Their runs are matched by `run_id`.
    """
    a, b = _by_run(first), _by_run(second)
    shared = a.index.intersection(b.index)
    # Other columns may be absent because the results are older, or asked for other metrics.
    core = {"status", "repeat", *first.kind.required, *second.kind.required}
    core |= {*first.record.axis_columns, *second.record.axis_columns}
    found = []
    for which, own, other in (("first", a, b), ("second", b, a)):
        if count := len(own.index.difference(other.index)):
            verb = "is" if count == 1 else "are"
            found.append(f"{counted(count, 'run')} {verb} only in the {which} results")
        found += [
            f"{column} is only in the {which} results"
            for column in own.columns.difference(other.columns, sort=False)
            if column in core and own.loc[shared, column].notna().any()
        ]
    a, b = a.loc[shared], b.loc[shared]
    a, b = _named_alike(first, a, b), _named_alike(second, b, a)
    a, b = _cut_alike(a), _cut_alike(b)
    for column in a.columns.intersection(b.columns):
        if column not in _CIRCUMSTANCES and not first.measure(column).is_time:
            found += _column_differences(a, b, column, first)
    kept = [run for run in shared if run in first.predicted_runs and run in second.predicted_runs]
    if unlike := [run for run in kept if _labels(first, run) != _labels(second, run)]:
        how_many = counted(len(unlike), "run")
        found.append(f"the predictions differ in {how_many}, such as {unlike[0]}")
    return found


def _cut_alike(runs: pd.DataFrame) -> pd.DataFrame:
    """One side may have a long hypothesis whole, and the other cut short."""
    if "hypothesis" not in runs or runs["hypothesis"].isna().all():
        return runs
    texts = runs["hypothesis"].astype(object)
    return runs.assign(hypothesis=texts.map(lambda t: shortened(str(t)), na_action="ignore"))


def _named_alike(results: Results, own: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """With numbers for the classes in hypotheses, if the other side is too old to name them."""
    if "classes" not in own or "classes" in other:
        return own
    from shufflelab.language.models import PatternModel  # It is slow to load.

    own = own.copy()
    for run_id in own.dropna(subset=["classes", "hypothesis"]).index:
        model, names = results.model_of(run_id), results.class_names(run_id)
        if isinstance(model, PatternModel) and set(model.classes) <= set(names):
            numbers = [str(names.index(name)) for name in model.classes]
            own.loc[run_id, "hypothesis"] = str(model.renamed(numbers))
    return own


def _labels(results: Results, run_id: str) -> list[Any]:
    kept = results.predictions_of(run_id)
    return [np.asarray(part).tolist() for part in (kept.rows, kept.truth, kept.predicted)]


def uncompared(first: Results, second: Results) -> list[str]:
    """A line for each side that has columns of its own which do not make the results differ."""
    differing = " ".join(differences(first, second)).split()
    lines = []
    for which, own, other in (("first", first, second), ("second", second, first)):
        extra = own.runs.columns.difference(other.runs.columns, sort=False)
        if names := [name for name in extra if name not in differing]:
            lines.append(f"Not compared, as only the {which} results have them: {', '.join(names)}")
    return lines


def _by_run(results: Results) -> pd.DataFrame:
    path = results.folder / "runs.csv"
    if "run_id" not in results.runs:
        raise InputError(f"{path} has no column run_id, so its runs cannot be matched.")
    runs = results.runs.set_index("run_id")
    if runs.index.has_duplicates:
        repeated = runs.index[runs.index.duplicated()][0]
        raise InputError(f"{path} has more than one row for the run {repeated}. Keep only one.")
    return runs


def _column_differences(
    a: pd.DataFrame, b: pd.DataFrame, column: str, results: Results
) -> list[str]:
    left, right = a[column], b[column]
    is_numeric = {left.dtype.kind, right.dtype.kind} <= set("iuf")
    if is_numeric:
        differs = ~np.isclose(left, right, rtol=1e-9, atol=1e-12, equal_nan=True)
    else:
        left, right = left.astype(object), right.astype(object)
        differs = ~((left == right) | (left.isna() & right.isna())).to_numpy()
    if not differs.any():
        return []
    gaps = (left - right).abs()[differs].dropna() if is_numeric else pd.Series()
    run = gaps.idxmax() if len(gaps) else left.index[differs][0]
    values = " against ".join(_excerpts(left[run], right[run]))
    extent = f"by up to {number(gaps[run])}:" if len(gaps) else "such as"
    line = (
        f"{column} differs in {counted(int(differs.sum()), 'run')}, {extent} {values} in run {run}"
    )
    better, method = results.measure(column).better, results.kind.method
    if not len(gaps) or better is None:
        return [line]
    both = left.notna() & right.notna()
    groups = a[method] if method in a else pd.Series("all runs", index=a.index)
    changed = groups[differs & both].unique()
    if len(changed) > _MAX_LEARNERS:
        groups, changed = pd.Series("all runs", index=a.index), ["all runs"]
    means = (
        _means(name, left[both & (groups == name)], right[both & (groups == name)], better)
        for name in changed
    )
    return [line, *(f"  {text}" for text in means)]


def _excerpts(*values: Any) -> list[str]:
    """Each value on one line. Of long ones, such as grammars, the part where they first differ."""
    texts = ["nothing" if pd.isna(value) else " ".join(str(value).split()) for value in values]
    if max(map(len, texts)) <= _MAX_CHARACTERS:
        return texts
    first = next((at for at, (a, b) in enumerate(zip_longest(*texts)) if a != b), 0)
    start = max(first - _MAX_CHARACTERS // 3, 0)
    stop = start + _MAX_CHARACTERS
    return [
        ("…" if start else "") + text[start:stop] + ("…" if len(text) > stop else "")
        for text in texts
    ]


def _means(name: str, left: pd.Series, right: pd.Series, better: Direction) -> str:
    gap = (left - right).mean()
    text = f"{name}: mean {number(left.mean())} against {number(right.mean())}"
    if abs(gap) < 1e-12:
        return f"{text}, so neither is better"
    winner = "first" if (gap < 0) == (better == "lower") else "second"
    return f"{text}, so the {winner} is better by {number(abs(gap))}"
