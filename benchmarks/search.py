"""A fit of the search learner to clean strings of length 56, and how its cost grows."""

from statistics import fmean

from prefixspan import PrefixSpan

from benchmarks.harness import Ratio, peak_megabytes, sample, seconds, seconds_once
from shufflelab import SearchLearner, SubsequenceSVC

# The work depends on the target, so each figure is a mean over this many.
PEER_TARGETS = 3
GROWTH_TARGETS = 10


def mine(strings, labels):
    """The top pattern by positives minus negatives, pruned by its positives."""
    flags = labels.tolist()

    def positives(_pattern, matches):
        return sum(flags[row] for row, _ in matches)

    def margin(pattern, matches):
        return 2 * positives(pattern, matches) - len(matches)

    return PrefixSpan(strings).topk(1, key=margin, bound=positives)


def search(strings, labels):
    assert SearchLearner().fit(strings, labels).training_error_ == 0


def kernel(strings, labels):
    SubsequenceSVC().fit(strings, labels)


def mean(meter, fit, size, targets):
    samples = (sample(size, repeat=repeat) for repeat in range(targets))
    return fmean(meter(lambda data=data: fit(*data)) for data in samples)


def measure():
    ours = mean(seconds, search, 1024, PEER_TARGETS)
    theirs = mean(seconds_once, mine, 1024, PEER_TARGETS)
    yield Ratio("Search fit, 1,024 strings: `prefixspan` top-k / ours", theirs, ours, 1000)
    theirs = mean(lambda action: seconds(action, rounds=2), kernel, 1024, PEER_TARGETS)
    yield Ratio("Search fit, 1,024 strings: `kernel` / `search`", theirs, ours, 20)
    for what, meter, unit in (("time", seconds, "s"), ("memory", peak_megabytes, "MB")):
        large, small = (mean(meter, search, size, GROWTH_TARGETS) for size in (10240, 1024))
        yield Ratio(
            f"Search fit, {what}: 10,240 / 1,024 strings", large, small, at_most=12, unit=unit
        )
