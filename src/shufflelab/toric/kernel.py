"""The sample-level kernel estimate: an average over a Markov chain whose states are samples."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np

from shufflelab.common.errors import InputError

Item = TypeVar("Item", bound=Hashable)
First = TypeVar("First")
Second = TypeVar("Second")
Seed = int | np.random.Generator


def kernel_estimate(
    sample: Sequence[Item],
    step: Callable[[Sequence[Item], np.random.Generator], Sequence[Item]],
    *,
    steps: int = 100,
    seed: Seed = 0,
    progress: Callable[[int], object] | None = None,
) -> dict[Item, float]:
    """Each item's share of the samples after steps 1 to `steps`, the most probable first.

    Parameters
    ----------
    sample : sequence of hashable
        Where the chain starts.
    step : callable
        `step(sample, rng)` draws the next sample.
    steps : int, default=100
        The length of the chain.
    seed : int or numpy.random.Generator, default=0
        The source of every draw.
    progress : callable, default=None
        Called with the number of steps done.

    Returns
    -------
    dict

    Examples
    --------
    >>> sorted(kernel_estimate([("x", 1), ("y", 2)], shuffle_pairs))
    [('x', 1), ('x', 2), ('y', 1), ('y', 2)]
    """
    if steps < 1 or not len(sample):
        raise InputError("The estimate needs at least one step and a sample that is not empty.")
    rng = np.random.default_rng(seed)
    counts: Counter[Item] = Counter()
    for done in range(1, steps + 1):
        sample = step(sample, rng)
        counts.update(sample)
        if progress:
            progress(done)
    total = counts.total()
    return {item: count / total for item, count in counts.most_common()}


def shuffle_pairs(
    sample: Sequence[tuple[First, Second]], rng: np.random.Generator
) -> list[tuple[First, Second]]:
    """The step for an independent pair (X, Y): permute the Ys uniformly.

    Parameters
    ----------
    sample : sequence of pairs
        Draws of (X, Y).
    rng : numpy.random.Generator
        The source of the permutation.

    Returns
    -------
    list of pairs

    Examples
    --------
    >>> sorted(y for _, y in shuffle_pairs([("a", 1), ("b", 2)], np.random.default_rng(0)))
    [1, 2]
    """
    order = rng.permutation(len(sample))
    return [(x, sample[index][1]) for (x, _), index in zip(sample, order, strict=True)]
