from fractions import Fraction

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shufflelab import GreedyLearner, GreedyLearnerCV, ShuffleIdeal
from shufflelab.language.strings import encode
from shufflelab.learners.bitsets import advance, pack
from shufflelab.learners.folds import held_out_masks


def end(pattern, string):
    """The paper's I: where the leftmost embedding ends, from 1; None if there is none."""
    place = 0
    for symbol in pattern:
        place = string.find(symbol, place) + 1
        if not place:
            return None
    return place


def plain_greedy(positives, negatives, ratio):
    pattern, alphabet = "", sorted(set("".join(positives + negatives)))

    def consumed(strings, symbol):
        return sum((end(pattern + symbol, x) or len(x) + 1) - end(pattern, x) for x in strings)

    while negatives and alphabet:
        penalty = Fraction(ratio or Fraction(len(negatives), len(positives)))
        rewards = [consumed(negatives, a) - penalty * consumed(positives, a) for a in alphabet]
        longer = pattern + alphabet[rewards.index(max(rewards))]
        if not all(end(longer, x) for x in positives):
            break
        pattern, negatives = longer, [x for x in negatives if end(longer, x)]
    return pattern


def planted(seed, size, shortest=0, longest=14):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(shortest, longest + 1, size)
    strings = ["".join(rng.choice(list("abcde"), length)) for length in lengths]
    return strings, ShuffleIdeal(rng.choice(list("abcde"), 3)).accepts(strings)


@settings(max_examples=120)
@example(0, 12_000, None)  # More than one block of words.
@given(st.integers(0, 10**6), st.integers(1, 200), st.sampled_from([None, 0.25, 1, 3]))
def test_greedy_follows_the_plain_reading_of_section_5(seed, size, ratio):
    strings, labels = planted(seed, size)
    positives = [x for x, label in zip(strings, labels, strict=True) if label]
    negatives = [x for x, label in zip(strings, labels, strict=True) if not label]
    model = GreedyLearner(ratio=ratio).fit(strings, labels)
    expected = (plain_greedy(positives, negatives, ratio) or "λ") if positives else "∅"
    assert str(model.hypothesis_) == expected
    assert model.predict(positives).all()


@given(st.integers(0, 10**6), st.integers(1, 150), st.text("abcde", min_size=1, max_size=3))
def test_bitsets_count_the_strings_matched_by_each_position(seed, size, pattern):
    strings, _ = planted(seed, size)
    packed = pack(encode(strings, tuple("abcde")), np.ones(size, bool))
    state, counts = packed.empty_prefix, np.empty(len(packed.row_starts) - 1, np.int64)
    for symbol in pattern:
        previous, state = state, np.empty_like(state)
        matched = advance(packed, previous, "abcde".index(symbol), state, counts)
    assert matched == sum(bool(end(pattern, x)) for x in strings)
    assert counts.tolist() == [
        sum(len(x) >= row and bool(end(pattern, x[:row])) for x in strings)
        for row in range(len(counts))
    ]


def test_cross_validation_picks_the_ratio_with_the_fewest_held_out_errors():
    ratios, chosen = [0.01, 100, 1], set()
    for seed in range(12):
        strings, labels = map(np.array, planted(seed, 120, 16, 16))
        errors = [
            sum(
                (model.fit(strings[~out], labels[~out]).predict(strings[out]) != labels[out]).sum()
                for out in held_out_masks(labels, 5)
            )
            for model in (GreedyLearner(ratio=ratio) for ratio in ratios)
        ]
        tuned = GreedyLearnerCV(ratios=ratios).fit(strings, labels)
        assert tuned.ratio_ == ratios[np.argmin(errors)]
        refitted = GreedyLearner(ratio=tuned.ratio_).fit(strings, labels)
        assert tuned.hypothesis_ == refitted.hypothesis_
        chosen.add(tuned.ratio_)
    assert len(chosen) > 1
