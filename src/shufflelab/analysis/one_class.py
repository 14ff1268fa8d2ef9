"""Test sets that are nearly all of one class, so that a low error shows little."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from shufflelab.analysis.columns import CONFUSION_COUNTS

LOPSIDED = 0.9


def one_class_note(runs: pd.DataFrame, axes: Sequence[str]) -> str:
    """A sentence on the test sets that are over 90% one class; else empty.

    `axes` and the repeat tell one test set from another.
    """
    tests = runs.assign(share=_commonest_shares(runs)).dropna(subset="share")
    shares = tests.drop_duplicates([*axes, "repeat"])["share"]
    if not (count := int((shares > LOPSIDED).sum())):
        return ""
    where = "each test set" if count == len(shares) else f"{count:,} of {len(shares):,} test sets"
    return (
        f"In {where}, over {LOPSIDED:.0%} of the strings are of one class "
        f"(up to {shares.max():.1%}), so a constant answer scores well."
    )


def _commonest_shares(runs: pd.DataFrame) -> pd.Series:
    """The share of each run's test strings that its commonest class has. NaN if it is unknown."""
    counts = runs.reindex(columns=list(CONFUSION_COUNTS)).astype(float)
    total = counts.sum(axis="columns", skipna=False)
    positives = counts["true_positives"] + counts["false_negatives"]
    shares = np.maximum(positives, total - positives) / total
    if "confusion" in runs:
        of_matrices = runs["confusion"].map(_commonest_share, na_action="ignore")
        return of_matrices.astype(float).fillna(shares)
    return shares


def _commonest_share(confusion: str) -> float:
    sizes = np.sum(json.loads(confusion), axis=1)
    return float(sizes.max() / sizes.sum())
