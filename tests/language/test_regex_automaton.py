"""A regular expression's automaton agrees with Python's `re`, or is refused by name."""

import random
import re
from itertools import product

import pytest

from shufflelab.common.errors import InputError
from shufflelab.language.examples import shortest_strings
from shufflelab.language.regex_automaton import automaton_of_regex

ATOMS = ["a", "b", "1", ".", "[ab]", "[^a]", "[a-c]", r"\d", r"\w", r"\D", r"[\d\$]", r"\$", "()"]
REPEATS = ["*", "+", "?", "{2}", "{0}", "{1,2}", "{2,}", "{,2}", "+?", "*?", "??"]


def strings_over(alphabet, longest):
    return ["".join(s) for n in range(longest + 1) for s in product(alphabet, repeat=n)]


def random_expression(rng, depth):
    if not depth:
        return rng.choice(ATOMS)
    one, other = (random_expression(rng, depth - 1) for _ in range(2))
    return rng.choice([one + other, f"({one}|{other})", f"(?:{one}){rng.choice(REPEATS)}"])


def assert_agrees(expression, automaton, strings):
    matched = [bool(re.fullmatch(expression, string)) for string in strings]
    assert automaton.accepts(strings).tolist() == matched, expression
    for label in (True, False):
        expected = [string for string, m in zip(strings, matched, strict=True) if m == label][:3]
        found = shortest_strings(automaton, 3, accepted=label)
        assert list(map("".join, found))[: len(expected)] == expected, expression


def test_random_expressions_agree_with_fullmatch():
    rng, strings = random.Random(0), strings_over("$1ab", 4)
    for _ in range(200):
        expression = random_expression(rng, 3)
        assert_agrees(expression, automaton_of_regex(expression, "ab1$"), strings)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_any_jumble_of_signs_is_read_as_python_reads_it_or_is_refused():
    alphabet = "".join(sorted("a^$]-{,2\\\n"))
    rng, strings, read = random.Random(0), strings_over(alphabet, 2), 0
    signs = [*"aaa.^$[]{},2-\\()|*+?", "[^", "{2}", "(?:", "{,", "\\s"]
    for _ in range(3000):
        expression = "".join(rng.choices(signs, k=rng.randint(1, 6)))
        try:
            automaton = automaton_of_regex(expression, alphabet)
        except InputError:
            continue
        assert_agrees(expression, automaton, strings)
        read += 1
    assert read > 300


@pytest.mark.parametrize(
    ("expression", "states"), [(".*a.{10}", 2**11), ("a{5000}", 5002), ("^(a|b)*$", 1)]
)
def test_the_automaton_is_the_smallest(expression, states):
    assert automaton_of_regex(expression, "ab").size == states


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        (".*a.{30}", "too large"),
        ("a{1000000}", "too large"),
        ("a{99999999999999999999}", "too large"),
        ("((a{999}){999}){999}", "too large"),
        ("(){1000000000}", "too large"),
        ("(a?){9000}", "too large"),
        ("(" * 2000 + "a" + ")" * 2000, "too many groups"),
        (r"(a*)b\1", "refers back"),
        ("(?P<x>a)(?P=x)", "refers back"),
        ("(?=a).*", "looks ahead"),
        ("a$b", "anchor"),
        ("(?i:a)", "flag"),
        ("(?x)a b", "flag"),
        (r"a\b", "word boundary"),
        ("(?>a)", "atomic group"),
        ("a*+a", "possessive"),
        ("(ab", "not a regular expression: missing \\)"),
        (".*c.*", "names c, which is not in the alphabet 'ab'"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_say_why(expression, reason):
    with pytest.raises(InputError, match=reason):
        automaton_of_regex(expression, "ab")


@pytest.mark.parametrize(
    "expression",
    [
        *(".*", "(?s).*", r"\s\S", r"\w+", r"(?a)\w+", r"\d", "(?i)a+", "(?i)(?s)^[^a].$"),
        *("[a-]+", "[-a]", "[^^]", "[]a]", "[^]a]", "a]", "[α-ω]", r"[\w-]", "[^\\s\\S]|a"),
        *(r"\u03b2", r"\141", r"[\141]", r"\x61", r"\N{GREEK SMALL LETTER BETA}", r"\β", r"\n"),
        *(r"\Aa.\Z", "^a|A$", "^$", "a$", "a{02}", "a{,}", "a{,2}?", "a{0}", "(?P<x>a|)+?A"),
    ],
)
def test_classes_escapes_and_flags_are_pythons(expression):
    alphabet = "".join(sorted("aAβ٣-]\n"))
    assert_agrees(expression, automaton_of_regex(expression, alphabet), strings_over(alphabet, 3))
