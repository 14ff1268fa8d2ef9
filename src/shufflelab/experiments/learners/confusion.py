"""Which classes the learners mistake for which, on strings that came with their labels."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from shufflelab.analysis.columns import CONFUSION_COUNTS, in_words
from shufflelab.analysis.pairing import varying_axes, with_series
from shufflelab.analysis.results import Results
from shufflelab.reporting.contents import Table

_CAPTION = (
    "For each true class: its test strings, summed over the repeats; how many got their own "
    "label; and the labels that the others got."
)


def confusion_table(results: Results) -> Iterator[Table]:
    """`tables/confusion`. It has a row for each class, as a matrix of 40 would fit no page."""
    if "test_strings" not in results.ok:
        return
    runs, rows = with_series(results.ok.dropna(subset="test_strings")), []
    axes = varying_axes(results)
    for key, part in runs.groupby([*axes, "series"], sort=False, dropna=False):
        if (matrix := _summed(part)) is None:
            continue
        names = results.class_names(part["run_id"].iloc[0]) or list(map(str, range(len(matrix))))
        for code, counts in enumerate(matrix):
            wrong = [c for c in np.argsort(-counts, kind="stable") if counts[c] and c != code]
            taken_for = ", ".join(f"{names[other]} ({counts[other]:,})" for other in wrong)
            rows.append((*key, names[code], counts.sum(), counts[code], taken_for))
    if rows:
        header = [*axes, "learner", "class", "strings", "right", "taken_for"]
        headings = {name: in_words(name) for name in header}
        frame = pd.DataFrame(rows, columns=header)
        yield Table("confusion", "Confusion of classes", _CAPTION, frame, headings=headings)


def _summed(runs: pd.DataFrame) -> np.ndarray | None:
    """None for runs of the first release, which counted no confusions."""
    if "confusion" in runs and runs["confusion"].notna().all():
        return np.sum(list(map(json.loads, runs["confusion"])), axis=0)
    counts = runs.reindex(columns=list(CONFUSION_COUNTS))
    return None if counts.isna().any(axis=None) else counts.sum().to_numpy(int).reshape(2, 2)
