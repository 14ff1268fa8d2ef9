import re

import pytest
from jinja2 import Environment, PackageLoader, StrictUndefined

from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.reporting.pages.model_view import model_view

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
        (Automaton("a", [{"a": 0}]), "if this accepts it: 1 state"),
    ],
)
def test_every_kind_of_hypothesis_is_put_in_words(hypothesis, expected):
    assert expected in " ".join(re.sub("<[^>]*>", "", rendered(hypothesis)).split())


def test_the_key_has_the_signs_in_use_and_symbols_stay_text():
    assert [str(clause.motif) for clause in model_view(Motif.parse("a:b")).key] == ["ab", "a:b"]
    page = rendered(Motif(["<script>", " "]))
    assert "<script>" not in page
    assert '"symbol">␣<' in page
