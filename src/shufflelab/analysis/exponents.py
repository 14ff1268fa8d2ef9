"""The exponent with which a measure grows along an axis."""

import numpy as np
import pandas as pd

# Fixed costs flatten the small end, so only the largest values are fitted.
POINTS = 4


def largest_sizes(runs: pd.DataFrame, axis: str, measure: str) -> pd.DataFrame | None:
    """The measure with a row for each repeat and a column for each of the axis's largest values.

    None if the axis has too few values, or if another axis varies too. An alphabet counts by size.
    """
    runs = runs.assign(size=runs[axis].map(len) if axis == "alphabet" else runs[axis])
    if runs["size"].nunique() < POINTS or runs.duplicated(["repeat", "size"]).any():
        return None
    return runs.pivot(index="repeat", columns="size", values=measure).iloc[:, -POINTS:]


def exponents(values: pd.DataFrame) -> pd.Series:
    """Each row's slope of log value against log size; NaN where a value is missing or 0."""
    logs = np.log(values.columns.to_numpy(float))
    centred = logs - logs.mean()
    heights = np.log(values.where(values > 0).to_numpy(float))
    return pd.Series(heights @ centred / (centred @ centred), index=values.index)
