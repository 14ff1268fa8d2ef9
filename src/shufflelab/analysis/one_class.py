"""Test sets that are nearly all of one class, so that a low error shows little."""

import json

import numpy as np
import pandas as pd

from shufflelab.analysis.columns import CONFUSION_COUNTS

LOPSIDED = 0.9


def one_class_note(runs: pd.DataFrame) -> str:
    """A sentence on the runs whose test set is over 90% one class; else empty."""
    shares = _commonest_shares(runs).dropna()
    if not (count := int((shares > LOPSIDED).sum())):
        return ""
    where = "every run" if count == len(shares) else f"{count:,} of {len(shares):,} runs"
    return (
        f"In {where}, over {LOPSIDED:.0%} of the test strings are of one class "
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
