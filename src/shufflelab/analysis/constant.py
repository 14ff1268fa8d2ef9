"""Learners that gave every test string the same label, so that their error shows no learning."""

from collections.abc import Sequence

import pandas as pd

LARGE_SHARE = 0.25


def informative_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs that record whether they are constant, less `majority`'s, which always are."""
    if "predicts_one_class" not in runs or "learner" not in runs:
        return runs.iloc[:0].assign(learner="", predicts_one_class=0)
    return runs[runs["predicts_one_class"].notna() & (runs["learner"] != "majority")]


def constant_note(runs: pd.DataFrame, learners: Sequence[str] = ()) -> str:
    """A sentence on each learner that is constant in a large share of these runs; else empty."""
    counts = informative_runs(runs).groupby("learner", sort=False)["predicts_one_class"]
    return " ".join(
        f"{learner} predicts only one class in {flags.sum():,.0f} of {len(flags):,} runs."
        for learner, flags in counts
        if flags.mean() >= LARGE_SHARE and (not learners or learner in learners)
    )
