from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.toric import Grammar, log_probabilities, slides, substitute
from shufflelab.toric.exact import CASES
from shufflelab.toric.known import NAMED


def test_the_slides_grammar():
    grammar = slides.GRAMMAR
    assert len(grammar) == 39
    assert list(grammar.label_totals().values()) == [150, 28, 2, 30, 15, 130, 20, 50, 50]
    assert grammar.is_balanced()
    assert grammar.word_counts() == Counter(w for each in slides.SENTENCES * 10 for w in each)
    assert len(set(slides.SENTENCES + slides.LISTED)) == 15 + 79
    assert np.isfinite(log_probabilities(slides.SENTENCES + slides.LISTED, grammar)).all()
    misread = "While I was driving a car , I saw Paul walking a horse ."
    assert log_probabilities([misread], grammar)[0] == -np.inf


def test_the_examples_match_the_transcription(shared):
    def read(name):
        return shared(f"toric/{name}.txt").read_text()

    assert Grammar.parse(read("grammar")) == slides.GRAMMAR
    for name, sentences in (("sentences", slides.SENTENCES), ("generated", slides.LISTED)):
        assert sorted(read(name).splitlines()) == sorted(map(" ".join, sentences))
    plain, text = Grammar.parse(read("pcfg"), balanced=False), ["often Ann sees a big fox again ."]
    assert log_probabilities(text, plain) == pytest.approx(log_probabilities(text, NAMED["plain"]))


@given(st.lists(st.text("[]\\#01a.,e\u0301", min_size=1, max_size=4), min_size=1, max_size=5))
def test_any_word_survives_writing_and_reading(words):
    grammar = Grammar({(0, (*words, 1)): 3, (1, tuple(words)): 3})
    assert Grammar.parse(str(grammar)) == grammar


@pytest.mark.parametrize(
    "typed",
    [
        "# A title\n\n2 [0 ]1 is ]1 .\r\n4\t[1\tit\t\r\n",
        "2[0 ]1 is ]1.\r4 [1 it",
        "[1 it\n 3 [1 it\n [0 ]1 is ]1 .\n 1 [0  ]1  is  ]1 .",
    ],
)
def test_as_people_type_it(typed):
    assert str(Grammar.parse(typed)) == "2 [0 ]1 is ]1 .\n4 [1 it"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("My grammar", "expected a weight, a label and a body"),
        ("1 [O He is", "expected a weight, a label and a body"),
        ("0 [1 b", "weight '0' is not a whole number"),
        ("-1 [1 b", "weight '-1'"),
        ("1.5 [1 b", "weight '1.5'"),
        ("1 [1", "no body"),
        ("1 [1 b ]0", "slots start at 1"),
        ("1 [2 ]1", "only renames"),
        ("1 [1 b ] 1", "not a slot"),
        ("1 [1 b 1 [1 c", "line of its own"),
        ("1 [0 b ]7", r"nothing fills the slot \]7"),
        ("1 [2 ]2 b", "label 2 never ends"),
        ("5 [2 b", r"unbalanced: the pieces \[2 weigh 5 in all, but the slots \]2 weigh 0"),
    ],
)
def test_a_fault_is_given_with_its_line(line, message):
    with pytest.raises(InputError, match=f"^g.txt, line 3: .*{message}"):
        Grammar.parse(f"1 [0 ]1 .\n\n{line}\n1 [1 a", source="g.txt")


@pytest.mark.parametrize(
    "weights",
    [{}, {(0, (1,)): 1}, {(0, ("a",)): 0.5}, {(0, ("a b",)): 1}, {(0, ()): 1}, {(0, "ab"): 1}],
)
def test_a_grammar_built_in_code_is_checked(weights):
    with pytest.raises(InputError):
        Grammar(weights)


def test_layers():
    assert CASES["layered"].truth.layers() == [[1], [2]]
    assert slides.GRAMMAR.layers() is None


def test_substitution_goes_one_level_in_reading_order():
    frames = [(2, "and", 2), (1, 2)]
    assert substitute(frames, {2: [("x",), (1, "y"), ("z",)]}) == [("x", "and", 1, "y"), (1, "z")]
    with pytest.raises(InputError, match=r"3 slots \]2 for 1 pieces"):
        substitute(frames, {2: [("x",)]})
