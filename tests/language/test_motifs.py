import json
import re
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.distributions.error import exact_error
from shufflelab.distributions.sources import Source
from shufflelab.language.hypotheses import PatternPerLength, hypothesis_from_json, parse_hypothesis
from shufflelab.language.motif import Motif, ShuffleIdeal
from shufflelab.language.notation import Ignored
from shufflelab.language.product import same_language
from shufflelab.language.recognisers import TooLargeError
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term


@st.composite
def motifs(draw, symbols, longest=3):
    step = st.sets(symbols, max_size=2).map(sorted).map(tuple)
    steps = draw(st.lists(step, max_size=longest))
    gap = st.none() | st.integers(0, 2)
    gaps = tuple(draw(gap) for _ in range(len(steps) + 1))
    times = draw(st.sampled_from([1, 1, 2, 3])) if steps else 1
    if times > 1:
        gaps = (None, *(gap or 0 for gap in gaps[1:-1]), None)
    listed, named = draw(st.sets(symbols, max_size=2)), set().union(*steps)
    all_but = bool(listed) and draw(st.booleans())
    ignored = Ignored(tuple(listed | named if all_but else listed - named), all_but)
    return Motif(tuple(steps), gaps, times, ignored)


def rule_list(*rules, otherwise):
    """Each rule is its tests, as pairs of a motif and "has", and then its label."""
    entries = [*rules, ((), otherwise)]
    made = (Rule(tuple(Condition(*t) for t in ts), (0, 0), (1 - y, y)) for ts, y in entries)
    return RuleList(("no", "yes"), 1, tuple(made))


small = motifs(st.sampled_from("ab"), 2)
bits = st.integers(0, 1)
tests = st.lists(st.tuples(small, st.booleans()), min_size=1, max_size=2)
lists = st.builds(
    lambda r, y: rule_list(*r, otherwise=y), st.lists(st.tuples(tests, bits), max_size=2), bits
)
terms = st.builds(lambda motif, weight: Term(motif, (0, weight), (0, 0)), small, st.integers(-2, 2))
cards = st.lists(terms, max_size=3).map(lambda t: Scorecard(("no", "yes"), 1, (0, 0.5), tuple(t)))
hypotheses = small | lists | cards


def first_embedding(motif, string):
    seen = [i for i, s in enumerate(string) if not (motif.ignored and motif.ignored.covers(s))]
    found = list(all_embeddings(motif, [string[i] for i in seen]))[: motif.times]
    return tuple(seen[i] for i in sorted(set().union(*found))) if found[motif.times - 1 :] else None


def all_embeddings(motif, string):
    for places in combinations(range(len(string)), len(motif.steps)):
        edges = [-1, *places, len(string)]
        if all(
            gap in (None, edges[i + 1] - edges[i] - 1) for i, gap in enumerate(motif.gaps)
        ) and all(
            not step or string[place] in step
            for place, step in zip(places, motif.steps, strict=True)
        ):
            yield places


@given(motifs(st.sampled_from("a.\n")), st.lists(st.text("a.\n", max_size=7), min_size=10))
def test_every_form_of_matching_agrees_with_enumeration(motif, strings):
    embeddings = [first_embedding(motif, string) for string in strings]
    expected = [places is not None for places in embeddings]
    assert [motif.embedding(string) for string in strings] == embeddings
    assert motif.accepts(strings).tolist() == expected
    assert [bool(re.search(motif.to_regex(), string)) for string in strings] == expected


WORDS = st.sampled_from(["a", "aa", "a+b"])


@given(motifs(WORDS), st.lists(st.lists(WORDS, max_size=5), min_size=10), st.sampled_from(" ]^"))
def test_the_regex_for_tokens_matches_whole_tokens(motif, strings, separator):
    found = [bool(re.search(motif.to_regex(separator), separator.join(s))) for s in strings]
    assert found == [string in motif for string in strings]


@given(motifs(st.sampled_from([*'(){}:|"λ 12', "start", "(end)", "{1}"])))
def test_text_and_json_round_trip(motif):
    assert Motif.parse(str(motif)) == motif
    assert hypothesis_from_json(motif.to_json()) == motif
    if motif.times == 1 and not motif.ignored:
        assert parse_hypothesis(str(motif)).motifs == (motif,)


@pytest.mark.parametrize("text", ["^a.b$", "a*b?", "[ab]", "start", "<a>~2"])
def test_what_a_regex_would_read_as_syntax_is_still_symbols(text):
    assert parse_hypothesis(text) == ShuffleIdeal(text)


@pytest.mark.parametrize(
    "text",
    [
        ":a",
        "a:",
        "a::b",
        "(start)a",
        "a(end)b",
        "a: + c",
        "{3: a; 3: b}",
        "a{1000001}b",
        f"a{{{'9' * 5000}}}b",
        f"{{{'9' * 5000}: a}}",
    ],
    ids=lambda text: text[:12],
)
def test_malformed_ties_are_refused_in_a_line(text):
    with pytest.raises(InputError) as refusal:
        parse_hypothesis(text)
    assert len(str(refusal.value)) < 200


@given(hypotheses, hypotheses)
@example(Motif.parse("a:(end)"), Motif.parse("a"))
def test_the_joint_automaton_agrees_with_enumeration(first, second):
    strings = list(map("".join, product("abc", repeat=4)))
    wrong = int((first.accepts(strings) != second.accepts(strings)).sum())
    assert exact_error(Source.uniform("abc", 4, exact=True), first, second) == Fraction(wrong, 81)
    assert same_language(first, first, "abc")
    assert not wrong or not same_language(first, second, "abc")


def test_languages_are_compared_across_kinds_and_at_every_length():
    ab, cd, union = Motif.parse("ab"), Motif.parse("cd"), parse_hypothesis("ab + cd")
    neither = rule_list(([(ab, False), (cd, False)], 1), otherwise=0)
    assert same_language(neither, union, "abcdx", complement=True)
    assert not same_language(neither, union, "abcdx")
    assert same_language(union, parse_hypothesis("cd + ab + aabb"), "abcd")
    assert not same_language(ShuffleIdeal("a" * 300), ShuffleIdeal("a" * 301), "ab")
    by_length = PatternPerLength({2: ShuffleIdeal("ab")})
    assert same_language(by_length, Motif.parse("(start):a:b:(end)"), "abc")
    assert not same_language(by_length, Motif.parse("(start):a:b"), "abc")


def test_a_comparison_past_the_limit_is_declined(monkeypatch):
    monkeypatch.setattr("shufflelab.language.product.MAX_STATES", 100)
    with pytest.raises(TooLargeError):
        same_language(Motif.parse("a{9}b"), Motif.parse("a{9}b"), "ab")


@given(lists | cards)
def test_models_survive_json(model):
    assert hypothesis_from_json(json.loads(json.dumps(model.to_json()))) == model


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer shufflelab"),
        ({"classes": ["a", "a"]}, "distinct"),
        ({"positive": 2}, "positive"),
        ({"rules": []}, "last rule"),
        ({"rules": [{"conditions": [], "counts": [1], "probabilities": [1, 0]}]}, "2 classes"),
        ({"rules": [{"conditions": [], "counts": [1, 1], "probabilities": [1, 1]}]}, "add up"),
        ({"kind": "scorecard", "intercepts": [0, float("nan")], "terms": []}, "finite"),
    ],
)
def test_damaged_models_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        hypothesis_from_json(rule_list(otherwise=1).to_json() | change)


def test_there_is_one_kind_of_pattern_and_any_union_of_them():
    assert ShuffleIdeal.parse("ab") == Motif.parse("ab")
    for text in ("a:b + c", "{2: a:b + c; 3: (start):a}"):
        union = parse_hypothesis(text)
        assert (str(union), hypothesis_from_json(union.to_json())) == (text, union)
        assert union.accepts(["ab", "ba", "bc", "bab"]).tolist() == [1, 0, 1, text[0] == "a"]
    with pytest.raises(ValueError, match="needs a plain pattern"):
        Motif.parse("a:b").automaton()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"close":"reply"', "`close`, and directly after it `reply`"),
        ("(start):a (b|c):(end)", "`a` at the start, and somewhere after it `b` or `c` at the end"),
        ("a{2}b (3 times)", "`a`, and exactly 3 places after it `b`, at least 3 times"),
        ("a{1}(end) (ignoring x|y)", "`a` in place 2 from the end, ignoring `x` and `y`"),
        ("(start){3}(any) (ignoring all but a)", "any symbol in place 4, ignoring all but `a`"),
    ],
)
def test_a_pattern_in_words(text, words):
    parts = Motif.parse(text).in_words()
    assert "".join(f"`{part}`" if is_symbol else part for part, is_symbol in parts) == words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b (2 times)", "Only a run"),
        ("a:b (0 times)", "A count must be"),
        ("a:b (ignoring a)", "its own steps"),
        ("a:b (ignoring c) (2 times)", "must come last"),
        ("a:b (2 times) + c", "may only close"),
    ],
)
def test_a_misplaced_count_or_tier_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Motif.parse(text)


@pytest.mark.parametrize(
    ("text", "version"), [("a:b", 1), ("a:b (2 times)", 2), ("a:b (ignoring c)", 2)]
)
def test_a_model_is_saved_in_the_oldest_version_that_can_hold_it(text, version):
    model = rule_list(([(Motif.parse(text), True)], 1), otherwise=0)
    assert model.to_json()["version"] == version
    assert hypothesis_from_json(model.to_json()) == model
