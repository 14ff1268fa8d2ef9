"""Seeds from names, so that no draw depends on order or on the rest of the grid."""

from typing import Any

import numpy as np

from shufflelab.common.fingerprint import digest


def derive_seed(seed: int, purpose: str, **axes: Any) -> int:
    """A 32-bit seed, for a `random_state`."""
    return int(digest([seed, purpose, axes])[:8], 16)


def generator(seed: int, purpose: str, **axes: Any) -> np.random.Generator:
    return np.random.default_rng(int(digest([seed, purpose, axes]), 16))
