"""The compiled loops against plain versions."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import ShuffleIdeal
from shufflelab.language.strings import encode
from shufflelab.learners.search.beam import fill
from shufflelab.learners.search.gaps import consume, embed, histograms, presence
from shufflelab.learners.search.objective import Objective, cost
from shufflelab.learners.search.sample import index_sample
from shufflelab.learners.search.sets import polish, size_of

SYMBOLS = ("a", "b", "c")
# Long runs make gaps that cross machine words.
pieces = st.sampled_from(["a", "b", "c", "ab", "c" * 63, "b" * 130])
strings = st.lists(st.lists(pieces, max_size=8).map("".join), min_size=2, max_size=70)
patterns = st.lists(st.sets(st.sampled_from(SYMBOLS), min_size=1), max_size=3).map(ShuffleIdeal)


def indexed(xs):
    """The sample in which the first half of the strings is positive, and its objective."""
    half = len(xs) // 2
    sample = index_sample(encode(xs, SYMBOLS), np.arange(len(xs)) < half, ShuffleIdeal())
    return sample, Objective(half, len(xs) - half, 1.0, 1.0, 0.3)


def plain_gap(string, prefix, suffix):
    ahead = prefix.embedding(string)
    behind = ShuffleIdeal(suffix.pattern[::-1]).embedding(string[::-1])
    if ahead is None or behind is None:
        return None
    start, stop = max(ahead, default=-1) + 1, len(string) - max(behind, default=-1) - 1
    return string[start:stop] if start <= stop else None


def plain_cost(ideal, xs, objective):
    accepted, half = [x in ideal for x in xs], objective.positives
    symbols = sum(map(len, ideal.pattern))
    return cost(objective, half - sum(accepted[:half]), sum(accepted[half:]), symbols)


@given(strings, patterns, patterns)
def test_gaps_and_what_is_counted_in_them(xs, prefix, suffix):
    sample, _ = indexed(xs)
    text, mirror = sample.text, sample.text.mirrored()
    first = embed(text.ahead, sample.steps(prefix), text.starts, text.stops)
    backwards = sample.steps(suffix)[::-1].copy()
    limit = text.size - embed(text.behind, backwards, mirror.starts, mirror.stops)
    gaps = [plain_gap(x, prefix, suffix) for x in xs]
    joined = "".join(xs)
    assert [joined[a:b] if a <= b else None for a, b in zip(first, limit, strict=True)] == gaps

    found, unmatched = presence(text.ahead, first, limit), np.empty_like(first)
    counts = np.empty((2, len(SYMBOLS), 40), np.int32)
    consume(text.ahead, np.uint64(0), first, limit, unmatched)
    bins = np.empty(len(SYMBOLS), np.int64)
    histograms(text.ahead, first, unmatched, limit, text.positives, 0, counts, bins)
    for code, symbol in enumerate(SYMBOLS):
        left = [len(gap) - gap.index(symbol) if symbol in (gap or "") else 0 for gap in gaps]
        for label, sizes in enumerate((left[text.positives :], left[: text.positives])):
            assert (counts[label, code] == np.bincount(np.minimum(sizes, 39), minlength=40)).all()
        held = [int(found[row // 64, code]) >> row % 64 & 1 for row in range(len(xs))]
        assert held == [size > 0 for size in left]


@given(strings, st.booleans())
def test_the_beam_reports_the_true_cost_of_its_filling(xs, sets):
    sample, objective = indexed(xs)
    text, nothing = sample.text, np.zeros(0, np.uint64)
    gaps = text.ahead, text.starts, text.stops, text.positives
    steps, total, _ = fill(*gaps, objective, 0, 0, nothing, 0, 4, 5, sets)
    assert total == pytest.approx(plain_cost(sample.ideal(steps), xs, objective))


@given(strings, patterns)
def test_no_single_edit_improves_a_polished_pattern(xs, start):
    sample, objective = indexed(xs)
    steps, total, _ = polish(sample.text, sample.steps(start), objective)
    pattern = sample.ideal(steps).pattern
    assert size_of(steps) == sum(map(len, pattern))
    assert total == pytest.approx(plain_cost(ShuffleIdeal(pattern), xs, objective))
    assert total <= plain_cost(start, xs, objective) + 1e-6
    for place, step in enumerate(pattern):
        sets = (set(other) for size in range(4) for other in combinations(SYMBOLS, size))
        for other in (other for other in sets if not other or len(other ^ set(step)) == 1):
            edited = ShuffleIdeal([*pattern[:place], *[other] * bool(other), *pattern[place + 1 :]])
            assert plain_cost(edited, xs, objective) >= total - 1e-6
