import re

import pytest
from jinja2 import Environment, PackageLoader, StrictUndefined

from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.reporting.pages.model_view import Clause, model_view, percent

TIED = Motif.parse('"close":"reply"')
RULES = Rule((Condition(TIED, False),), (3, 1), (0.7, 0.3)), Rule((), (0, 4), (0.1, 0.9))


def rendered(hypothesis):
    loader = PackageLoader("shufflelab.reporting.pages")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return str(templates.get_template("model.html").module.model(model_view(hypothesis)))


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        (TIED, "If it has close, and directly after it reply → positive"),
        (parse_hypothesis("a + b"), "If it has b → positive b Otherwise → negative"),
        (parse_hypothesis("{3: a}"), "If it is 3 symbols long and has a → positive"),
        (parse_hypothesis("∅"), "There is no pattern"),
        (RuleList(("x", "y"), 1, RULES), "it decided 4 strings, 75% of them x. Otherwise → y"),
        (Scorecard(("x", "y"), 1, (0, -1), (Term(TIED, (0, 3), (1, 9)),)), "reply → y +3.00"),
        (Motif.parse("aaaa"), "If it has a, at least 4 times → positive"),
        (
            Automaton("abc", [{"a": 1, "b": 1, "c": 0}, {}]),
            "State 0, negative: a or b leads to state 1 State 1, positive: no moves",
        ),
    ],
)
def test_every_kind_of_hypothesis_is_put_in_words(hypothesis, expected):
    assert expected in " ".join(re.sub("<[^>]*>", "", rendered(hypothesis)).split())


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("G:T{28}(end)", "“GT” at 31-32"),
        ("(start){28}A:G", "“AG” at 29-30"),
        ("(start):A{1}(C|G)", "“A” at 1, and “C” or “G” at 3"),
        ("C A:(end)", "“C”, and after it “A” at 60"),
        ('(start):"in":"out" "x"', "“in” at 1, and “out” at 2, and somewhere after it “x”"),
        ("A{60}(end)", "“A” in place 61 from the end"),
        ("(start):A:(end)", "“A” at the start and at the end"),
        ("A:(end) (ignoring C)", "“A” at the end, ignoring “C”"),
    ],
)
def test_places_in_strings_of_one_length_are_counted_from_the_start(pattern, expected):
    words = str(Clause(Motif.parse(pattern), True, 60))
    assert words.replace("\N{EN DASH}", "-") == f"has {expected}"


def test_a_small_share_is_not_rounded_up_to_one_percent():
    shares = 0, 1 / 4827, 0.006, 0.0096, 0.5, 4826 / 4827, 1
    assert " ".join(map(percent, shares)) == "0% 0.02% 0.6% 1% 50% 99.98% 100%"


def test_the_key_has_the_signs_in_use_and_symbols_stay_text():
    assert [str(clause.motif) for clause in model_view(Motif.parse("a:b")).key] == ["ab", "a:b"]
    page = rendered(Motif(["<script>", " "]))
    assert "<script>" not in page
    assert '"symbol">␣<' in page
