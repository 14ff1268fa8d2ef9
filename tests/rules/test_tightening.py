from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import RuleListLearner
from shufflelab.data.mlregtest import SHORT, RegularLanguage
from shufflelab.language.automaton import Automaton
from shufflelab.language.motif import Motif
from shufflelab.language.notation import Ignored
from shufflelab.language.product import same_language
from shufflelab.language.strings import encode
from shufflelab.learners.search.background import Background, Partition

ALPHABET = "abcdefghijkl"
PATTERNS = ["a:b", "(start):a b", "b:a:(end)", "a:a (2 times)", "ab", "a{1}b", "(start){2}(end)"]


def drawn(text, count=400):
    target = Motif.parse(text)
    language = RegularLanguage(Automaton.of(target, ALPHABET), ALPHABET)
    return target, *language.balanced(count, SHORT, np.random.default_rng(0))


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "a:a:a:a:a:a",
        "a:b:a c:d:c:(end)",
        "a:b (4 times)",
        "a:b:a:b (ignoring all but a|b|c|d)",
        "a:a (3 times) (ignoring all but a|b|c)",
    ],
)
def test_tightening_finds_ties_anchors_counts_and_tiers(text):
    target, strings, labels = drawn(text)
    loose, tight = (RuleListLearner(tighten=t).fit(strings, labels) for t in (False, True))
    assert not same_language(loose.hypothesis_, target, ALPHABET)
    assert same_language(tight.hypothesis_, target, ALPHABET)


@pytest.mark.slow
def test_tightening_keeps_to_the_limits_and_adds_no_error_under_noise():
    _, strings, labels = drawn("a:b:a (ignoring c|d)", 200)
    labels ^= np.random.default_rng(1).random(200) < 0.1
    for ties in (False, True):
        limits = {"max_rules": 2, "max_conditions": 1, "ties": ties}
        loose, tight = (
            RuleListLearner(tighten=t, **limits).fit(strings, labels) for t in (False, True)
        )
        assert tight.score(strings, labels) >= loose.score(strings, labels)
        assert len(tight.model_.rules) <= 3
        assert all(len(rule.conditions) <= 1 for rule in tight.model_.rules)
        assert ties or all(motif.is_plain for motif in tight.model_.motifs)


@given(st.lists(st.sampled_from(PATTERNS), min_size=1, max_size=3), st.sets(st.sampled_from("cd")))
def test_class_probabilities_are_those_of_enumeration(texts, ignored):
    motifs = list(map(Motif.parse, texts))
    seeing = [Motif(m.steps, m.gaps, m.times, Ignored(tuple(ignored))) for m in motifs]
    strings = encode(map("".join, product("abcd", repeat=4)))
    partition = Partition(motifs, lambda held: held.sum(axis=1) % 2, ignored=frozenset(ignored))
    expected = (sum(motif.accepts(strings).astype(int) for motif in seeing) % 2).mean()
    assert Background(strings).class_probabilities(partition)[4, 1] == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 3])
def test_tightening_finds_nothing_in_random_labels(classes):
    rng = np.random.default_rng(0)
    strings, labels = rng.choice(list("abcde"), (200, 12)), rng.integers(classes, size=200)
    assert RuleListLearner(tighten=True).fit(strings, labels).model_.size == 0


@pytest.mark.parametrize(
    "strings", [["", "", "", "a"], ["a", "", "a", "ab"], ["abc", "b", "c", "ca"]]
)
@pytest.mark.parametrize("labels", [[0, 1, 0, 1], [0, 1, 2, 3], [7, 7, 7, 7]])
def test_tiny_samples_can_be_tightened(strings, labels):
    loose, tight = (RuleListLearner(tighten=t).fit(strings, labels) for t in (False, True))
    assert tight.score(strings, labels) >= loose.score(strings, labels)


def test_a_pattern_with_too_many_states_is_not_scored():
    partition = Partition.of_union([Motif.parse("a{40}(end)")])
    assert Background(encode(["ab"])).class_probabilities(partition) is None
