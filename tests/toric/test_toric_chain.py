from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.toric import (
    Grammar,
    chain,
    estimate_language,
    learn_grammar,
    log_probabilities,
    merge,
    parser,
    slides,
    split,
)
from shufflelab.toric.chain import Chain
from shufflelab.toric.exact import ExactChain

bodies = st.lists(st.sampled_from(["a", "b", 1, 2]), min_size=1, max_size=3).map(tuple)
pieces = st.tuples(st.integers(0, 2), bodies).filter(lambda p: not p[0] or p[1] not in [(1,), (2,)])
grammars = st.dictionaries(pieces, st.integers(1, 5), max_size=7).map(
    lambda more: Grammar({(0, (1, 2)): 1, (1, ("a",)): 1, (2, ("b",)): 1} | more)
)
texts = st.lists(st.text("ab", min_size=1, max_size=5).map(tuple), min_size=1, max_size=8)


def word_counts(text):
    return Counter(word for sentence in text for word in sentence)


@given(grammars, texts)
def test_charts_sum_over_all_derivations(grammar, text):
    true = [float(ExactChain(grammar).probability(sentence)) for sentence in text]
    np.testing.assert_allclose(np.exp(log_probabilities(text, grammar)), true, rtol=1e-11)


@given(grammars, texts, st.integers(0, 99))
def test_every_step_conserves_sentences_and_words(grammar, text, seed):
    walk, rng = Chain(grammar), np.random.default_rng(seed)
    coded = list(map(walk.parser.vocabulary.encode, text))
    for _ in range(10):
        coded = walk.step(coded, rng)
        assert len(coded) == len(text)
        assert word_counts(map(walk.parser.vocabulary.decode, coded)) == word_counts(text)


@given(grammars, texts)
def test_split_gives_a_balanced_grammar_that_merges_into_the_same_words(grammar, text):
    cut = split(text, grammar)
    assert cut.is_balanced()
    merged = merge(cut)
    assert len(merged) == len(text)
    assert word_counts(merged) == cut.word_counts() == word_counts(text)


@pytest.mark.parametrize(
    ("is_learned", "steps", "least"),
    [(False, 1000, 70), (False, 5000, 75), (True, 1000, 68), (True, 5000, 72)],
)
def test_the_chain_reaches_the_sentences_that_the_slides_list(is_learned, steps, least):
    grammar = learn_grammar(slides.SENTENCES) if is_learned else slides.GRAMMAR
    estimate = estimate_language(slides.SENTENCES, grammar, steps=steps)
    assert len(estimate.new.keys() & set(slides.LISTED)) >= least
    assert sum(estimate.probabilities.values()) == pytest.approx(1)
    assert estimate.acyclic_share == pytest.approx(0.94, abs=0.025)
    assert (estimate.unparsed, estimate.steps_given_up) == (0, 0)


def test_a_sentence_without_a_parse_stays_whole():
    estimate = estimate_language([*slides.SENTENCES, "No idea", "Nor this"], slides.GRAMMAR)
    assert estimate.unparsed == 2
    assert estimate.probabilities["No", "idea"] == pytest.approx(1 / 17)
    assert estimate_language(["No idea"], slides.GRAMMAR).probabilities == {("No", "idea"): 1}


def test_each_distinct_sentence_is_charted_once():
    walk, rng, parsed = Chain(slides.GRAMMAR), np.random.default_rng(0), set()
    text = list(map(walk.parser.vocabulary.encode, slides.SENTENCES * 3))
    for _ in range(50):
        parsed.update(text)
        text = walk.step(text, rng)
    assert walk.parser.charts_built == len(parsed)


def test_a_full_store_of_charts_is_emptied_without_changing_the_draws(monkeypatch):
    before = estimate_language(slides.SENTENCES, slides.GRAMMAR)
    monkeypatch.setattr(parser, "MAX_EDGES", 400)
    assert estimate_language(slides.SENTENCES, slides.GRAMMAR) == before
    monkeypatch.setattr(parser, "MAX_EDGES", 40)
    with pytest.raises(InputError, match="limit of 40 edges"):
        estimate_language(slides.SENTENCES, slides.GRAMMAR)


def test_tiny_probabilities_do_not_underflow():
    grammar = Grammar({(0, (1,)): 1, (1, ("a", 1)): 1, (1, ("a",)): 1, (1, ("b",)): 10**17 - 2})
    assert log_probabilities(["a " * 100], grammar)[0] == pytest.approx(-1700 * np.log(10))
    assert estimate_language(["a " * 100], grammar, steps=1).unparsed == 0


@pytest.mark.parametrize("copies", [1, 40])
def test_the_acyclic_share_is_a_determinant_whatever_the_size(copies):
    grammar = Grammar.parse(
        "2 [0 A ]1\n [0 B ]2\n 3 [1 x\n [1 p ]1 ]2\n [1 q ]2\n [2 y\n 2 [2 r ]1"
    )
    totals, slots = grammar.label_totals(), np.zeros((3, 3))
    for (label, body), weight in grammar.items():
        for slot in (1, 2):
            slots[label, slot] += weight * body.count(slot) / totals[slot]
    text = [sentence for seed in range(copies) for sentence in merge(grammar, seed=seed)]
    estimate = estimate_language(text, grammar, steps=3000)
    assert estimate.acyclic_share == pytest.approx(np.linalg.det(np.eye(2) - slots[1:, 1:]), 0.06)


def test_twenty_recursive_labels_never_give_up():
    """One draw of all twenty at once would be acyclic once in a million."""
    lines = [f"[0 s{i} ]{i}\n [{i} x\n [{i} ]{i} too" for i in range(1, 21)]
    text = [f"s{i} x too" for i in range(1, 21)] * 5
    estimate = estimate_language(text, Grammar.parse("\n".join(lines)), steps=200)
    assert estimate.steps_given_up == 0
    assert estimate.acyclic_share == pytest.approx(0.5, abs=0.02)


def test_a_step_that_gives_up_keeps_the_text(monkeypatch):
    grammar = Grammar.parse("[0 ]1\n [1 x\n 99 [1 ]1 too")
    sentence = ("x", *["too"] * 99)
    cyclic = estimate_language([sentence], grammar, steps=50)
    assert 5 < cyclic.steps_given_up < 35
    assert cyclic.probabilities == {sentence: 1}
    monkeypatch.setattr(chain, "MAX_MERGED_WORDS", 3)
    long = estimate_language(["x too too"] * 2, grammar)
    assert long.steps_given_up > 50
    assert long.new == {}


def test_merge_refuses_what_it_cannot_do():
    with pytest.raises(InputError, match="balanced"):
        merge(Grammar({(0, (1,)): 2, (1, ("a",)): 1}))
    with pytest.raises(InputError, match="had a cycle"):
        merge(Grammar({(0, ("a",)): 1, (1, (1, "a")): 1}))
    with pytest.raises(InputError, match="limit"):
        merge(Grammar({(0, ("a",)): 10**12}))
