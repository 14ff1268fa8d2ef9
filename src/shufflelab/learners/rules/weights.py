"""From a user's strings and weights to a sample: copies merged, and few enough to search."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.copies import first_copies
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.text import Floats

# A weight counts for at most this many strings.
_HEAVIEST = 1e6
# The scale of relative weights comes from this share of them, so that a few cannot drown the rest.
_ORDINARY = 0.95


def read_weights(given: ArrayLike | None, count: int) -> tuple[Floats, Floats]:
    """Each string's weight, and the number of strings that it stands for.

    Whole numbers are repeats. Other weights are relative, and add up to about Kish's effective
    sample size.
    """
    if given is None:
        return np.ones(count), np.ones(count)
    try:
        weights = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold numbers.") from None
    if weights.shape != (count,):
        raise InputError(f"sample_weight needs one number for each of the {count} strings.")
    if not np.isfinite(weights).all() or weights.min() < 0 or not weights.any():
        raise InputError("sample_weight must be finite, never negative, and not all zero.")
    if weights.max() <= _HEAVIEST and not (weights % 1).any():
        return weights, weights
    limit = np.quantile(weights[weights > 0], _ORDINARY, method="lower")
    weights = np.minimum(weights, limit * _HEAVIEST) / limit
    return weights * _kish(np.ones(count), np.minimum(weights, 1)), np.ones(count)


def reweighted(weights: Floats, factors: Floats) -> Floats:
    """Weights times factors, scaled so that uneven factors cannot pass for more evidence."""
    if not weights @ factors:
        raise InputError("sample_weight and class_weight together give every string the weight 0.")
    factors = factors / factors.max()
    return weights * factors * _kish(weights, factors)


def merged(
    strings: EncodedStrings,
    labels: NDArray[np.intp],
    weights: Floats,
    repeats: Floats,
    classes: int,
) -> WeightedSample:
    """Each string once for each of its labels, with the total weight of its copies."""
    rows = np.flatnonzero(weights)
    keys = first_copies(strings.take(rows)) * classes + labels[rows]
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    weights, repeats = (
        np.bincount(groups, v[rows])[order].astype(float) for v in (weights, repeats)
    )
    rows = rows[firsts[order]]
    return WeightedSample(strings.take(rows), labels[rows], weights, classes, repeats)


def thinned(
    sample: WeightedSample, most: int, rng: np.random.Generator, wanted: NDArray[Any] | None = None
) -> WeightedSample:
    """About `most` strings, with rare classes kept whole, and all that are `wanted`."""
    if len(sample) <= most:
        return sample
    chances = inclusion_chances(sample.weights / sample.class_weights[sample.labels], most)
    drawn = rng.random(len(sample)) < chances
    weights = reweighted(sample.weights * drawn, 1 / chances)
    if wanted is not None:
        weights[wanted] = sample.weights[wanted]
    return sample.with_weights(weights)


def inclusion_chances(sizes: Floats, count: int) -> Floats:
    """Chances in proportion to the sizes, but at most 1, that add up to `count`."""
    ranked = np.sort(sizes)[::-1]
    rests = np.cumsum(ranked[::-1])[::-1][:count]
    # Were the i largest certain, the others would share the remaining places.
    scale = ((count - np.arange(count)) / rests).max()
    return np.clip(scale * sizes, 1e-9, 1)


def _kish(weights: Floats, factors: Floats) -> float:
    return float(weights @ factors / (weights @ factors**2))
