"""The background model against enumeration, and what `tighten` recovers with it."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import ShuffleIdeal
from shufflelab.data.mlregtest import SHORT, Language
from shufflelab.language.strings import encode
from shufflelab.learners.search.background import Background, Partition

patterns = st.lists(st.sets(st.sampled_from("abz"), min_size=1), max_size=3).map(ShuffleIdeal)


def first_held(held):
    return np.c_[held, np.ones(len(held), bool)].argmax(axis=1)


@given(st.lists(patterns, max_size=3), st.sampled_from(["union", "list", "count"]))
def test_class_probabilities_are_sums_over_all_strings(members, kind):
    later = np.triu(np.ones((len(members),) * 2, bool))
    partition = {
        "union": Partition.of_union(members),
        "list": Partition(members, first_held, later),
        "count": Partition(members, lambda held: held.sum(axis=1)),
    }[kind]
    background = Background(encode(["aaab", "acd"]), classes=4)
    frequency = dict(zip("abcd", background.frequencies, strict=True))
    for length, row in enumerate(background.class_probabilities(partition)):
        strings = list(product("abcd", repeat=length))
        held = np.array([[x in member for member in members] for x in strings], bool)
        chances = [np.prod([frequency[symbol] for symbol in x]) for x in strings]
        assert row == pytest.approx(np.bincount(partition.classify(held), chances, 4))


def test_too_large_an_automaton_has_no_score():
    background = Background(encode(["abcdefgh"]))
    partition = Partition.of_union([ShuffleIdeal(symbol * 6) for symbol in "abcdefgh"])
    assert background.score(partition, np.zeros(1)) == np.inf


def test_refitting_undoes_the_bias_of_a_balanced_sample():
    language = Language(4, 2, 8)
    strings, labels = language.balanced(1000, SHORT, np.random.default_rng(0))
    background = Background(encode(strings))
    assert background.frequencies.min() < 0.15
    background.refit(Partition.of_union(language.union.ideals), labels)
    assert background.frequencies == pytest.approx([0.25] * 4, abs=0.015)
