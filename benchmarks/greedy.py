"""The greedy learner against the kernel machine, and as the sample grows."""

import numpy as np

from benchmarks.harness import ALPHABET, Ratio, growth_seconds, peak_megabytes, sample, seconds
from shufflelab import GreedyLearner, SubsequenceSVC


def long_strings(length):
    """Forty strings with arbitrary labels, on which the pattern grows with the length."""
    rng = np.random.default_rng(0)
    return ["".join(rng.choice(list(ALPHABET), length)) for _ in range(40)], [0, 1] * 20


def many_tokens(size):
    """`size` strings of 50 tokens from as many. The positives hold the same five in order."""
    rng = np.random.default_rng(0)
    codes, labels = rng.integers(size, size=(size, 50)), np.arange(size) % 2
    codes[labels == 1, :5] = codes[labels == 0, -5:] = np.arange(5)
    codes[labels == 0, -1] = 5
    return [[f"t{code}" for code in row] for row in codes.tolist()], labels


def growth(large, small):
    return growth_seconds(
        *(lambda s=s: GreedyLearner(positive_label=1).fit(*s) for s in (large, small))
    )


def measure():
    samples = [sample(1024, repeat=repeat) for repeat in range(5)]
    greedy = (
        sum(
            seconds(lambda s=s: GreedyLearner(positive_label=1).fit(*s), rounds=20) for s in samples
        )
        / 5
    )
    kernel = sum(seconds(lambda s=s: SubsequenceSVC().fit(*s), rounds=2) for s in samples) / 5
    yield Ratio("Fit, 1,024 strings of length 56: `kernel` / `greedy`", kernel, greedy, 200)

    small, large = sample(100_000), sample(1_000_000)
    times = growth(large, small)
    yield Ratio("`greedy`: a million strings / 100,000", *times, at_most=12)
    peak = peak_megabytes(lambda: GreedyLearner(positive_label=1).fit(*large))
    text = sum(map(len, large[0])) / 1e6
    yield Ratio("`greedy`, a million strings: peak memory / text", peak, text, at_most=5, unit="MB")

    times = growth(long_strings(20_000), long_strings(2000))
    yield Ratio("`greedy`, 40 strings: length 20,000 / 2,000", *times, at_most=12)
    times = growth(many_tokens(5000), many_tokens(500))
    yield Ratio("`greedy`: 5,000 strings and distinct tokens / 500", *times, at_most=12)
