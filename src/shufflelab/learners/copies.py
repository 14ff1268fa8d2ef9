"""Finding the copies among encoded strings."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.strings import EncodedStrings


def first_copies(strings: EncodedStrings) -> NDArray[np.intp]:
    """For each string, the index of the first that equals it.

    >>> from shufflelab.language.strings import encode
    >>> first_copies(encode(["ab", "b", "ab"])).tolist()
    [0, 1, 0]
    """
    text, ends = strings.codes.tobytes(), (strings.offsets * strings.codes.itemsize).tolist()
    firsts: dict[bytes, int] = {}
    rows = (firsts.setdefault(text[a:b], row) for row, (a, b) in enumerate(pairwise(ends)))
    return np.fromiter(rows, np.intp, len(strings))
