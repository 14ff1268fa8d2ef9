"""A fit of the search learner to clean strings of length 56, and how its cost grows."""

from contextlib import suppress
from statistics import fmean
from time import perf_counter

from prefixspan import PrefixSpan

from benchmarks.harness import Ratio, peak_megabytes, sample, seconds, seconds_once
from shufflelab import SearchLearner, SubsequenceSVC

# The work depends on the target, so each figure is a mean over this many.
PEER_TARGETS = 3
GROWTH_TARGETS = 10
# prefixspan takes minutes on some targets. Stopping it early only lowers our ratio.
PEER_SECONDS = 20


def mine(strings, labels):
    """The top pattern by positives minus negatives, pruned by its positives."""
    flags, deadline = labels.tolist(), perf_counter() + PEER_SECONDS

    def positives(_pattern, matches):
        return sum(flags[row] for row, _ in matches)

    def margin(pattern, matches):
        if perf_counter() > deadline:
            raise TimeoutError
        return 2 * positives(pattern, matches) - len(matches)

    with suppress(TimeoutError):
        PrefixSpan(strings).topk(1, key=margin, bound=positives)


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
    what = f"Search fit, 1,024 strings: `prefixspan` top-k, stopped at {PEER_SECONDS} s / ours"
    yield Ratio(what, theirs, ours, 1000)
    theirs = mean(lambda action: seconds(action, rounds=2), kernel, 1024, PEER_TARGETS)
    yield Ratio("Search fit, 1,024 strings: `kernel` / `search`", theirs, ours, 20)
    for what, meter, unit in (("time", seconds, "s"), ("memory", peak_megabytes, "MB")):
        large, small = (mean(meter, search, size, GROWTH_TARGETS) for size in (10240, 1024))
        yield Ratio(
            f"Search fit, {what}: 10,240 / 1,024 strings", large, small, at_most=12, unit=unit
        )
