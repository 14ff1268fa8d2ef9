from math import exp, inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.toric import (
    Grammar,
    estimate_language,
    log_probabilities,
    parse_sentences,
    slides,
    split,
)

RULES = "S -> NP VP .\nNP -> N [3] | the N\nN -> cats | dogs\nVP -> V | V NP\nV -> see | run"


@pytest.mark.parametrize(
    "typed",
    [
        "# Pets\r\nS → NP VP.\r\nNP->N (3)|the N\r\n\r\nV --> see|run\n"
        "N -> cats | dogs\nVP -> V | V NP",
        "S -> NP VP '.' [1.0]\nNP -> N [0.75] | 'the' N [.25]  # bare or not\n"
        'N -> "cats" | “dogs”\nVP -> V\n   | V NP\nV -> see\nV -> run',
        "[0 ]NP ]VP.\n3 [NP ]N\n[NP the ]N\n[N cats\n[N dogs\n[VP ]V\n[VP ]V ]NP\n[V see\n[V run",
    ],
)
def test_as_people_type_it(typed):
    assert str(Grammar.parse(typed, balanced=False)) == str(Grammar.parse(RULES))


def test_names_and_numbers_mix():
    grammar = Grammar.parse("[0 ]NP ]7 \n [NP Ann \n [7 runs")
    assert (dict(grammar), grammar.names) == (
        {(0, (8, 7)): 1, (7, ("runs",)): 1, (8, ("Ann",)): 1},
        {8: "NP"},
    )


def test_a_piece_may_hold_an_arrow():
    assert dict(Grammar.parse("2 [0 a -> b | c")) == {(0, ("a", "->", "b", "|", "c")): 2}


def test_scores_trees_and_causes():
    text = ["the cats see dogs.", "cats cats.", "owls see owls hoot."]
    good, jumbled, unknown = parse_sentences(text, Grammar.parse(RULES))
    assert exp(good.log_probability) == pytest.approx(1 / 8 * 1 / 4 * 3 / 8)
    assert str(good.tree) == "(S (NP the (N cats)) (VP (V see) (NP (N dogs))) .)"
    assert (jumbled.log_probability, jumbled.tree, jumbled.unknown_words) == (-inf, None, ())
    assert (unknown.log_probability, unknown.unknown_words) == (-inf, ("owls", "hoot"))


def test_the_score_sums_over_parses_and_the_tree_is_the_best_one():
    # A has more probability in all, but B has the best single parse.
    grammar = Grammar.parse("S -> A [6] | B [4] | y [10]\nA -> C | D\nB -> x\nC -> x\nD -> x")
    (parse,) = parse_sentences(["x"], grammar)
    assert (exp(parse.log_probability), str(parse.tree)) == (pytest.approx(0.5), "(S (B x))")


def test_sentences_may_recur():
    grammar = Grammar.parse("S -> ( S ) | x")
    deep, shallow = parse_sentences(["( " * 49 + "x" + " )" * 49, "( x )"], grammar)
    assert exp(deep.log_probability) == pytest.approx(2**-50, rel=1e-9, abs=0)
    assert str(shallow.tree) == "(S -LRB- (S x) -RRB-)"
    assert Grammar.parse(grammar.as_rules()) == grammar


def test_the_chain_shuffles_through_unit_rules():
    text, grammar = ["cats run .", "the dogs see ."], Grammar.parse(RULES)
    pieces = split(text, grammar)
    assert pieces.is_balanced()
    assert "1 [NP ]N" in str(pieces).splitlines()
    estimate = estimate_language(text, grammar, steps=2000)
    assert list(estimate.probabilities.values()) == pytest.approx([1 / 8] * 8, abs=0.02)


def test_pieces_written_as_rules_keep_their_law():
    again = Grammar.parse(slides.GRAMMAR.as_rules())
    expected = log_probabilities(slides.LISTED, slides.GRAMMAR)
    assert log_probabilities(slides.LISTED, again) == pytest.approx(expected)


@given(st.lists(st.text("[]\\#1.|'\"->()*SXε", min_size=1, max_size=4), min_size=1, max_size=5))
def test_any_word_survives_as_a_rule(words):
    grammar = Grammar({(0, (*words, 1)): 3, (1, tuple(words)): 3})
    assert Grammar.parse(grammar.as_rules()) == grammar


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 [1 b", "rules or pieces in brackets, not both"),
        ("A B -> c", "one name"),
        ("A -> b |", "empty alternative"),
        ("A -> ε", "empty alternative"),
        ("A -> b [0]", "not a number above 0"),
        ("A -> b [0,5]", "not a number above 0"),
        ("A -> b [2] c", "follows a weight"),
        ("B -> b [0.5] | c", "has none"),
        ("A -> b B -> c", "two arrows"),
        ("A -> (A) b", "shorthand"),
        ("B -> B b\nS -> B", "label B never ends"),
        ("A -> A", "A -> A goes round"),
    ],
)
def test_a_fault_is_given_with_its_line(line, message):
    with pytest.raises(InputError, match=f"^g.txt, line 3: .*{message}"):
        Grammar.parse(f"S -> A .\n\n{line}\nA -> a", source="g.txt")


def test_a_saved_grammar_opens_although_a_rule_is_out_of_reach():
    rules = "S -> a\nX -> b\n"
    assert "b" in Grammar.parse(f"# Saved by shufflelab, grammar format 1\n{rules}").word_counts()
    with pytest.raises(ValueError, match="no sentence can reach X"):
        Grammar.parse(rules)
