"""The greedy learner against the kernel machine, and as the sample grows."""

from benchmarks.harness import Ratio, growth_seconds, peak_megabytes, sample, seconds
from shufflelab import GreedyLearner, SubsequenceSVC


def measure():
    samples = [sample(1024, repeat=repeat) for repeat in range(5)]
    greedy = sum(seconds(lambda s=s: GreedyLearner().fit(*s), rounds=20) for s in samples) / 5
    kernel = sum(seconds(lambda s=s: SubsequenceSVC().fit(*s), rounds=2) for s in samples) / 5
    yield Ratio("Fit, 1,024 strings of length 56: `kernel` / `greedy`", kernel, greedy, 200)

    small, large = sample(100_000), sample(1_000_000)
    times = growth_seconds(*(lambda s=s: GreedyLearner().fit(*s) for s in (large, small)))
    yield Ratio("`greedy`: a million strings / 100,000", *times, at_most=12)
    peak = peak_megabytes(lambda: GreedyLearner().fit(*large))
    text = sum(map(len, large[0])) / 1e6
    yield Ratio("`greedy`, a million strings: peak memory / text", peak, text, at_most=5, unit="MB")
