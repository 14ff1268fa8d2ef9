"""The background model against enumeration, and what `tighten` recovers with it."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shufflelab import SearchLearner, ShuffleIdeal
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


@pytest.mark.parametrize("shape", [(4, 2, 1), (4, 4, 8), (64, 6, 2)])
def test_it_recovers_a_language_where_a_simpler_union_fits_the_labels(shape):
    language = Language(*shape)
    strings, labels = language.balanced(1000, SHORT, np.random.default_rng(0))
    plain, tight = (
        SearchLearner(max_patterns=8, tighten=tighten).fit(strings, labels).hypothesis_
        for tighten in (False, True)
    )
    assert plain != tight
    assert set(tight.ideals) == set(language.union.ideals)


@given(
    st.lists(st.tuples(st.text("abc", max_size=8), st.booleans()), min_size=1, max_size=12),
    st.sampled_from([{}, {"max_patterns": 2}, {"symbol_sets": True, "max_patterns": 2}]),
)
@settings(max_examples=40)
def test_it_spoils_no_right_label_and_keeps_to_max_patterns(rows, options):
    strings, labels = map(list, zip(*rows * 4, strict=True))
    plain, tight = (
        SearchLearner(tighten=tighten, effort=0.05, **options).fit(strings, labels)
        for tighten in (False, True)
    )
    assert (tight.predict(strings) == labels)[plain.predict(strings) == labels].all()
    assert tight.hypothesis_.size <= tight.max_patterns
