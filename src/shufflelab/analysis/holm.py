"""Holm's correction, which keeps the false alarms of many tests at the level of one."""

import numpy as np
from numpy.typing import ArrayLike

from shufflelab.analysis.estimates import Floats


def holm(p_values: ArrayLike, weights: ArrayLike = 1.0) -> Floats:
    """Correct p-values for their number by Holm's method. A NaN stays, and counts as no test.

    Positive `weights` share out the level among the tests. They must not depend on the tested data.

    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    >>> holm([0.03, 0.5, 0.04], weights=[2, 1, 1]).tolist()
    [0.06, 0.5, 0.08]
    """
    corrected = np.array(p_values, float)
    shares = np.broadcast_to(np.asarray(weights, float), corrected.shape)
    corrected /= shares
    order = np.argsort(corrected)[: np.count_nonzero(~np.isnan(corrected))]
    scaled = corrected[order] * np.cumsum(shares[order][::-1])[::-1]
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected
