"""Folds for learners that tune themselves."""

import numpy as np
from numpy.typing import NDArray


def held_out_masks(positive: NDArray[np.bool_], folds: int) -> list[NDArray[np.bool_]]:
    """Stratified folds, dealt in turn so that no seed is needed.

    There are fewer folds when a class is small, and none when it has under two members: every
    training part keeps both classes.
    """
    count = min(folds, int(positive.sum()), int((~positive).sum()))
    if count < 2:
        return []
    rank = np.where(positive, np.cumsum(positive), np.cumsum(~positive))
    return [rank % count == fold for fold in range(count)]
