from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import ShuffleIdeal
from shufflelab.language.hypotheses import (
    IdealUnion,
    PatternPerLength,
    hypothesis_from_json,
    parse_hypothesis,
    union_of,
)
from shufflelab.language.strings import encode

small_ideals = st.lists(st.sets(st.sampled_from("abc"), min_size=1), max_size=4).map(ShuffleIdeal)
symbols = st.one_of(st.sampled_from('()|+{}:;"\\λ∅ =\n'), st.characters(), st.text(max_size=3))
ideals = st.lists(st.sets(symbols, min_size=1, max_size=3), max_size=4).map(ShuffleIdeal)
unions = st.lists(ideals, max_size=3).map(union_of)
hypotheses = unions | st.dictionaries(st.integers(0, 20), unions, max_size=3).map(PatternPerLength)


def first_embedding(ideal, string):
    for places in combinations(range(len(string)), len(ideal)):
        if all(string[place] in step for place, step in zip(places, ideal.pattern, strict=True)):
            return places
    return None


def test_the_papers_example():
    ideal = ShuffleIdeal.parse("(a|b|d)a(b|c)")
    assert str(ideal) == "(a|b|d)a(b|c)"
    assert ideal.accepts(["dcac", "ca"]).tolist() == [True, False]
    assert ideal.automaton("abcd").transitions[0] == {"a": 1, "b": 1, "c": 0, "d": 1}


@given(small_ideals, st.lists(st.text("abcd", max_size=8)))
def test_every_form_of_membership_agrees_with_enumeration(ideal, strings):
    embeddings = [first_embedding(ideal, string) for string in strings]
    expected = [places is not None for places in embeddings]
    assert [ideal.embedding(string) for string in strings] == embeddings
    assert ideal.accepts(strings).tolist() == expected
    assert ideal.accepts([list(string) for string in strings]).tolist() == expected
    assert list(map(ideal.automaton().accepts, strings)) == expected


@given(hypotheses)
def test_text_and_json_round_trip(hypothesis):
    assert parse_hypothesis(str(hypothesis)) == hypothesis
    assert hypothesis_from_json(hypothesis.to_json()) == hypothesis
    assert str(hypothesis)[0] not in "=+-@"


@pytest.mark.parametrize("text", ["(a|b", "a)", "()", "(ab|c)", "a|b", '"ab', "a + b", r'"\q"'])
def test_malformed_patterns_are_refused(text):
    with pytest.raises(ValueError, match="pattern"):
        ShuffleIdeal.parse(text)


def test_unions_and_patterns_per_length():
    strings = ["ab", "cb", "ba", "xaxb"]
    assert parse_hypothesis("ab + c").accepts(strings).tolist() == [True, True, False, True]
    assert parse_hypothesis("{2: b; 3: λ}").accepts(strings).tolist() == [True, True, True, False]
    assert not IdealUnion().accepts(strings).any()


@given(st.lists(st.text(max_size=6)) | st.lists(st.lists(st.text(max_size=2), max_size=4)))
def test_encoding_loses_nothing(strings):
    encoded = encode(strings).take(np.arange(len(strings))[::-1])
    parts = np.split(encoded.codes, encoded.offsets[1:])[:-1]
    assert [[encoded.alphabet[code] for code in part] for part in parts] == [
        list(string) for string in strings[::-1]
    ]


@pytest.mark.parametrize(
    "strings", ["abc", b"abc", [None], [1.5], pd.DataFrame({"x": ["a"], "y": ["b"]})]
)
def test_what_is_no_collection_of_strings_is_refused(strings):
    with pytest.raises(ValueError, match=r"collection of strings|not a str"):
        ShuffleIdeal("a").accepts(strings)


@pytest.mark.parametrize("late", ["é", ["é"]])
def test_a_late_string_may_be_of_another_kind(late):
    encoded = encode(["ba"] * 3000 + [late] + ["b"] * 2000)
    assert encoded.alphabet == ("a", "b", "é")
    assert encoded.codes.tolist() == [1, 0] * 3000 + [2] + [1] * 2000


def test_a_whole_float_is_the_same_token_as_its_integer():
    assert ShuffleIdeal([1.0]) == ShuffleIdeal([1])
    ideal = ShuffleIdeal([1, 2])
    assert [1.0, 2.0] in ideal
    assert [1.0, 2.0] in ideal.motifs[0]
    assert ideal.automaton().accepts([1.0, 2.0])
