"""Fits of the search learner: beside its peers, as the sample grows, and with its options."""

from contextlib import suppress
from statistics import fmean
from time import perf_counter

import numpy as np
from prefixspan import PrefixSpan

from benchmarks.harness import Ratio, growth_seconds, peak_megabytes, sample, seconds, seconds_once
from shufflelab import SearchLearner, SubsequenceSVC
from shufflelab.data.mlregtest import SHORT, Language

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
    assert SearchLearner(positive_label=1).fit(strings, labels).training_error_ == 0


def kernel(strings, labels):
    SubsequenceSVC().fit(strings, labels)


def mean(meter, fit, size, targets):
    samples = (sample(size, repeat=repeat) for repeat in range(targets))
    return fmean(meter(lambda data=data: fit(*data)) for data in samples)


def fit_seconds(data, **options):
    return seconds(lambda: SearchLearner(positive_label=1, **options).fit(*data), rounds=3)


def sets_and_unions():
    """Random labels are the slow case, since every rare token then seems to tell something."""
    rng = np.random.default_rng(0)
    samples = [(rng.integers(1000, size=(500, 10)).tolist(), rng.random(500) < 0.5) for _ in "123"]

    def fit(**options):
        return [SearchLearner(positive_label=1, **options).fit(*data) for data in samples]

    times = growth_seconds(
        lambda: fit(symbol_sets=True, max_patterns=3),
        lambda: (fit(symbol_sets=True), fit(max_patterns=3)),
        factor=2,
    )
    what = "Search fit, 500 strings of 10 tokens from 1,000: sets and unions together / apart"
    return Ratio(what, *times, at_most=3)


def tightening():
    shapes = (4, 4, 8), (16, 4, 8), (64, 6, 8)
    samples = [Language(*shape).balanced(1000, SHORT, np.random.default_rng(0)) for shape in shapes]
    tight, plain = (
        sum(fit_seconds(data, max_patterns=8, tighten=tighten) for data in samples)
        for tighten in (True, False)
    )
    return Ratio("Search fit, three MLRegTest languages: with / without `tighten`", tight, plain)


def measure():
    yield sets_and_unions()
    yield tightening()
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
