from collections import Counter, defaultdict
from itertools import combinations
from math import fsum, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.toric import Grammar, learn_grammar, log_probabilities, slides
from shufflelab.toric.known import NAMED, draw_sentences


def cut(pieces, span, label):
    result = Counter()
    for (own, body), weight in pieces.items():
        new, at = [], 0
        while at < len(body):
            is_match = body[at : at + len(span)] == span and (own, body) != (label, span)
            new.append(label if is_match else body[at])
            result[label, span] += weight * is_match
            at += len(span) if is_match else 1
        result[own, tuple(new)] += weight
    return +result


def identify(pieces, *labels):
    result, rename = Counter(), {max(labels): min(labels)}
    for (own, body), weight in pieces.items():
        result[rename.get(own, own), tuple(rename.get(s, s) for s in body)] += weight
    del result[min(labels), (min(labels),)]
    return result


def is_slot(span):
    return len(span) == 1 and isinstance(span[0], int)


def spelt(span):
    return [f"]{s}" if isinstance(s, int) else s for s in span]


def ranked_pairs(pieces):
    contexts = defaultdict(list)
    for label, body in pieces:
        stop = len(body) - (label == 0)
        for i, j in combinations(range(stop + 1), 2):
            if j - i <= 5 and (i, j) != (0, stop):
                contexts[label, body[:i], body[j:]].append(body[i:j])
    shared = Counter(p for s in contexts.values() for p in combinations(sorted(s, key=spelt), 2))
    return sorted(shared, key=lambda p: (-shared[p], len(p[0] + p[1]), *map(spelt, p)))


def joined(pieces, a, b):
    if is_slot(a) and is_slot(b):
        pieces = identify(pieces, a[0], b[0])
    elif is_slot(a) or is_slot(b):
        pieces = cut(pieces, b, a[0]) if is_slot(a) else cut(pieces, a, b[0])
    else:
        fresh = max(label for label, _ in pieces) + 1
        for span in sorted((a, b), key=len, reverse=True):
            pieces = cut(pieces, span, fresh)
    while units := [(label, body[0]) for label, body in pieces if label and is_slot(body)]:
        pieces = identify(pieces, *units[0])
    return pieces


def plain_learner(text):
    """The method as the manual states it, with every cost and rank computed afresh."""
    price = 0.5 * log(len({word for sentence in text for word in sentence}) + 1)

    def cost(pieces):
        totals = Grammar(pieces).label_totals()
        return fsum(price * (len(b) + 1) - w * log(w / totals[i]) for (i, b), w in pieces.items())

    pieces = Counter((0, sentence) for sentence in text)
    while True:
        trials, now = [joined(pieces, *pair) for pair in ranked_pairs(pieces)[:30]], cost(pieces)
        best = min(trials, key=lambda trial: round(cost(trial) - now, 9), default=pieces)
        if cost(best) >= now - 1e-6:
            break
        pieces = best
    number = {label: n for n, label in enumerate(sorted({label for label, _ in pieces}))}
    return {(number[i], tuple(number.get(s, s) for s in b)): w for (i, b), w in pieces.items()}


words = st.lists(st.sampled_from(["a", "b", "C", "]1"]), min_size=1, max_size=6)


@given(st.lists(words.map(lambda each: (*each, ".")), min_size=1, max_size=15))
def test_it_agrees_with_the_plain_method(text):
    text = [tuple(word.replace("]1", "d") for word in sentence) for sentence in text]
    assert dict(learn_grammar(text)) == plain_learner(text)


@pytest.mark.parametrize("name", NAMED)
def test_it_agrees_with_the_plain_method_on_a_language(name):
    text = draw_sentences(NAMED[name], 150, np.random.default_rng(1))
    assert dict(learn_grammar(text)) == plain_learner(text)


@given(st.lists(words, min_size=1, max_size=20), st.sampled_from([0.1, 0.5, 3]))
def test_the_grammar_is_balanced_holds_the_words_and_parses_the_text(text, penalty):
    grammar = learn_grammar(text, penalty=penalty)
    assert grammar.is_balanced()
    assert grammar.word_counts() == Counter(word for sentence in text for word in sentence)
    assert grammar.label_totals()[0] == len(text)
    assert np.isfinite(log_probabilities(text, grammar)).all()
    assert Grammar.parse(str(grammar)) == grammar


@pytest.mark.parametrize(("penalty", "parsed"), [(0.25, 17), (0.5, 74), (0.75, 74), (1, 55)])
def test_listed_sentences_parsed_on_the_slides(penalty, parsed):
    grammar = learn_grammar(slides.SENTENCES, penalty=penalty)
    assert np.isfinite(log_probabilities(slides.LISTED, grammar)).sum() == parsed


def test_full_stops_make_no_difference():
    with_stops = learn_grammar(slides.SENTENCES)
    without = learn_grammar([sentence[:-1] for sentence in slides.SENTENCES])
    assert len(with_stops) == 17
    assert str(without) == str(with_stops).replace(" .", "")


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
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(InputError, match=message):
        learn_grammar(text, **options)
