"""How two results differ."""

import numpy as np

from shufflelab.analysis.results import Results

_CIRCUMSTANCES = ("machine", "threads", "message")


def differences(first: Results, second: Results) -> list[str]:
    """How two results differ, times and machines aside; empty if they agree."""
    a, b = (results.runs.set_index("run_id") for results in (first, second))
    found = [
        f"{count:,} runs are only in the {which} results"
        for which, count in (("first", len(a.index.difference(b.index))),
                             ("second", len(b.index.difference(a.index))))
        if count
    ]  # fmt: skip
    shared = a.index.intersection(b.index)
    for column in a.columns.intersection(b.columns):
        if column in _CIRCUMSTANCES or column.endswith("seconds"):
            continue
        left, right = a.loc[shared, column], b.loc[shared, column]
        if left.dtype.kind == right.dtype.kind == "f":
            same = np.isclose(left, right, rtol=1e-9, atol=1e-12, equal_nan=True)
        else:
            same = ((left == right) | (left.isna() & right.isna())).to_numpy()
        if not same.all():
            run = shared[~same][0]
            example = f"{left[run]} against {right[run]} in run {run}"
            found.append(f"{column} differs in {(~same).sum():,} runs, such as {example}")
    return found
