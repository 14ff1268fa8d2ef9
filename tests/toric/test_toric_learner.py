from collections import Counter
from itertools import combinations
from math import lgamma, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.toric import Grammar, learn_grammar, log_probabilities, slides
from shufflelab.toric.coding import Vocabulary
from shufflelab.toric.induction import moves
from shufflelab.toric.induction.candidates import Spans
from shufflelab.toric.induction.draft import FRAME, Budget, Draft, Prices, head_of, is_slot
from shufflelab.toric.induction.parses import Parses
from shufflelab.toric.known import draw_sentences, from_rules
from shufflelab.toric.languages import draw_sample

words = st.lists(st.sampled_from(["a", "b", "C", "]1", ".", ")"]), min_size=1, max_size=6)


def share_parsed(sentences, grammar):
    return np.isfinite(log_probabilities(sentences, grammar)).mean()


def plain_cost(weights, prices):
    """The cost as the manual states it."""
    symbols = Counter(symbol for piece in weights for symbol in ("end", *piece[1:]))
    classes = Counter(p[0] for p in weights if len(p) == 2 and not is_slot(p[1]))
    totals = Counter()
    for piece, weight in weights.items():
        totals[piece[0]] += weight
    return (
        prices.entropy * sum(n * log(symbols.total() / n) for n in symbols.values())
        - prices.entropy * sum(lgamma(size + 1) for size in classes.values())
        + prices.symbol * symbols.total()
        + sum(prices.label + lgamma(total + 1) for total in totals.values())
        - sum(map(lgamma, weights.values()))
    )


def unmatched(weights):
    """The words, and any slots or labels without a partner."""
    counts = Counter()
    for piece, weight in weights.items():
        counts[piece[0]] -= weight
        for symbol in piece[1:]:
            counts[head_of(symbol) if is_slot(symbol) else symbol] += weight
    return {symbol: count for symbol, count in counts.items() if count}


def every_change(parses):
    draft = parses.draft
    bodies = [piece[1:] for piece in draft.weights if piece[0] != FRAME]
    spans = sorted(
        {body[at : at + n] for body in bodies for at in range(len(body)) for n in (1, 2)}
    )
    yield [change for pair in combinations(spans[:7], 2) for change in moves.join(draft, *pair)]
    yield [change for span in spans if span[1:] for change in moves.chunk(draft, span)]
    yield [c for context in Spans(draft, 5).rich_contexts(3) for c in moves.gather(draft, *context)]
    for move in (moves.inline, moves.absorb, lambda _, slot: parses.narrowings(slot)):
        yield [change for slot in draft.bodies for change in move(draft, slot)]
    for move in (moves.merge, moves.share):
        yield [change for pair in combinations(draft.bodies, 2) for change in move(draft, *pair)]
    yield [
        c for s in draft.bodies for b in draft.bodies[s] if b[1:] for c in moves.fold(draft, s, b)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_any_move_keeps_the_text_and_gains_what_it_says(seed):
    rng, vocabulary, prices = np.random.default_rng(seed), Vocabulary(), Prices(0.8, 0.3, 1.0)
    lines = [rng.choice(list("abc"), rng.integers(1, 6)).tolist() for _ in range(12)]
    text = Counter(vocabulary.encode((*line, ".")) for line in lines)
    weights = {head_of("\1") + line[:-1]: count for line, count in text.items()}
    draft = Draft(weights | {f"{FRAME}\1{vocabulary['.']}": 12}, prices, Budget(0))
    start = unmatched(draft.weights)
    for _ in range(10):
        parses = Parses(draft, text)
        draft = parses.draft
        for other in (draft, parses.without(list(draft.bodies)[1:])):
            assert unmatched(other.weights) == start
        kinds = [[c for c in kind if not draft.has_unit_cycle(c)] for kind in every_change(parses)]
        drawn = [kind[rng.integers(len(kind))] for kind in kinds if kind]
        for change in drawn:
            after = draft.after(change)
            assert min(after.weights.values()) > 0
            assert unmatched(after.weights) == start
            assert after.cost == pytest.approx(plain_cost(after.weights, prices))
            assert draft.gain(change) == pytest.approx(draft.cost - after.cost, abs=1e-5)
        draft = draft.after(drawn[rng.integers(len(drawn))])


@settings(max_examples=40)
@given(st.lists(words, min_size=1, max_size=20), st.sampled_from([0.1, 0.5, 3]))
def test_the_grammar_is_balanced_holds_the_words_and_parses_the_text(text, penalty):
    grammar = learn_grammar(text, penalty=penalty, effort=0.1)
    assert grammar.is_balanced()
    assert grammar.word_counts() == Counter(word for sentence in text for word in sentence)
    assert grammar.label_totals()[0] == len(text)
    assert share_parsed(text, grammar) == 1
    assert Grammar.parse(str(grammar)) == grammar


@pytest.mark.parametrize(
    ("language", "size"),
    [("grid-4", None), ("grid-8", None), ("anbn", 200), ("adjectives", 50), ("scan", 300)],
)
def test_it_finds_the_language(language, size):
    rng = np.random.default_rng(0)
    sample = draw_sample(language, size, rng)
    grammar = learn_grammar(sample.text)
    assert share_parsed(sample.test, grammar) == 1
    # On about one text in ten it lets SCAN's `turn` stand alone, as the other verbs may.
    least = 0.95 if language == "scan" else 1
    assert share_parsed(draw_sentences(grammar, 500, rng), sample.truth) >= least


def test_a_closing_bracket_is_not_taken_for_a_full_stop():
    truth = from_rules({"T": ["S"], "S": {"( )": 4, "( S )": 2, "S S": 1}})
    grammar = learn_grammar(draw_sentences(truth, 200, np.random.default_rng(0)))
    assert set(grammar) == set(truth)


def test_the_languages_are_as_described():
    rng = np.random.default_rng(0)
    scan, grid = draw_sample("scan", 30_000, rng), draw_sample("grid-5", None, rng)
    assert len(scan.text) == len(set(scan.text)) == 20_910
    assert share_parsed(["turn around left thrice after jump"], scan.truth) == 1
    assert share_parsed(["turn", "walk around", "run twice twice"], scan.truth) == 0
    assert (len(grid.text), len(set(grid.text)), len(grid.test)) == (60, 20, 5)
    for sample in (grid, draw_sample("scan", 300, rng), draw_sample("adjectives", 50, rng)):
        assert set(sample.text).isdisjoint(sample.test)


def test_the_slides_whatever_the_order_and_the_full_stops():
    with_stops = learn_grammar(slides.SENTENCES)
    without = learn_grammar([sentence[:-1] for sentence in reversed(slides.SENTENCES)])
    assert share_parsed(slides.LISTED, with_stops) == 74 / 79
    assert str(without) == str(with_stops).replace(" .", "")


def test_a_lower_penalty_generalises_less():
    assert share_parsed(slides.LISTED, learn_grammar(slides.SENTENCES, penalty=0.2)) < 0.5


def test_effort_bounds_the_search():
    text, rounds = draw_sample("scan", 100, np.random.default_rng(0)).text, {0.01: [], 0.2: []}
    for effort, done in rounds.items():
        assert share_parsed(text, learn_grammar(text, effort=effort, progress=done.append)) == 1
    assert 0 < 3 * len(rounds[0.01]) < len(rounds[0.2])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("one string", {}, "not one string"),
        ([], {}, "no sentences"),
        (["a", " "], {}, "Sentence 2 is empty"),
        ([["a b"]], {}, "not a word"),
        ([["a", 1]], {}, "not a word"),
        (["a " * 101], {}, "limit of 100"),
        ([f"{n} " * 100 for n in range(5001)], {}, "learner's limit"),
        (["a"], {"penalty": float("nan")}, "penalty"),
        (["a"], {"effort": 0}, "effort"),
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(InputError, match=message):
        learn_grammar(text, **options)
