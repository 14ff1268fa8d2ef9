"""A hypothesis as a page shows it: whole, in words, with its notation and a key.

`model_view` gives what the macro `model` of `templates/model.html` renders.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from shufflelab.common.words import counted, printable
from shufflelab.language.hypotheses import Hypothesis, IdealUnion, PatternPerLength
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard

Phrase = list[tuple[str, bool]]
"""The pieces of a phrase, each with whether it is a symbol."""

# A sign of the notation, and a pattern that shows what it means.
_KEY = {
    "": "ab",
    '"': '"log in" "pay"',
    "|": "(a|b)",
    ":": "a:b",
    "{": "a{2}b",
    "(start)": "(start):a",
    "(end)": "a:(end)",
    "(any)": "a:(any)",
    " times)": "a:b (3 times)",
    "(ignoring": "a:b (ignoring c)",
    "λ": "λ",
}
_WEIGHTS_SHOWN = 6


class Clause(NamedTuple):
    """That a string has a pattern, or lacks it."""

    motif: Motif
    has: bool = True

    @property
    def words(self) -> Phrase:
        return [(visible(text) if mark else text, mark) for text, mark in self.motif.in_words()]


class Line(NamedTuple):
    """A rule or pattern. `opening` stands before its clauses, and `label` is a class's index."""

    opening: str
    clauses: Sequence[Clause]
    outcome: str
    label: int | None = None
    training: str = ""


@dataclass(frozen=True)
class ModelView:
    introduction: str
    lines: list[Line]

    @cached_property
    def key(self) -> list[Clause]:
        """An example of each sign that the patterns use."""
        texts = [str(clause.motif) for line in self.lines for clause in line.clauses]
        used = (example for sign, example in _KEY.items() if any(sign in text for text in texts))
        return [Clause(Motif.parse(example)) for example in used]


def visible(text: str) -> str:
    """A user's text, with a sign or an escape for what a page would not show."""
    if text and not text.strip(" "):
        return "␣" * len(text)
    return printable(text)


def model_view(
    hypothesis: Hypothesis, classes: Sequence[str] = ("negative", "positive")
) -> ModelView:
    """`classes` are the negative and positive class, for a hypothesis that names none itself."""
    match hypothesis:
        case RuleList():
            return _rules(hypothesis)
        case Scorecard():
            return _scorecard(hypothesis)
        case Motif() | IdealUnion() | PatternPerLength():
            return _patterns(hypothesis, classes)
    return ModelView(f"A string is {classes[1]} if this accepts it: {hypothesis}", [])


def _patterns(hypothesis: Hypothesis, classes: Sequence[str]) -> ModelView:
    parts: dict[str, Hypothesis] = {"If it": hypothesis}
    if lengths := sorted(hypothesis.special_lengths):
        parts = {
            f"If it is {counted(n, 'symbol')} long and": hypothesis.at_length(n) for n in lengths
        }
    lines = [
        Line(opening, [Clause(motif)], classes[1], 1)
        for opening, part in parts.items()
        for motif in part.motifs
    ]
    what = "this pattern" if len(lines) == 1 else f"any of these {len(lines):,} patterns"
    introduction = f"A string is labelled by whether it has {what}."
    if not lines:
        introduction = "There is no pattern, so every string gets one label."
    return ModelView(introduction, [*lines, Line("Otherwise", [], classes[0], 0)])


def _rules(model: RuleList) -> ModelView:
    lines = [
        Line(
            "If it" if rule.conditions else "Otherwise",
            [Clause(*condition) for condition in rule.conditions],
            model.classes[rule.label],
            rule.label,
            _in_training("decided", rule.covered, rule.precision, model.classes[rule.label]),
        )
        for rule in model.rules
    ]
    if not model.motifs:
        return ModelView("There is no pattern, so every string gets one label.", lines)
    introduction = (
        f"A list of {counted(len(lines) - 1, 'rule')}, and a label for the strings that are left. "
        "The first rule that fits a string gives its label."
    )
    return ModelView(introduction, lines)


def _scorecard(model: Scorecard) -> ModelView:
    lines = [
        Line(
            "If it",
            [Clause(term.motif)],
            _points(model, term.weights),
            term.label,
            _in_training("was in", term.covered, term.precision, model.classes[term.label]),
        )
        for term in model.terms
    ]
    introduction = (
        f"A scorecard of {counted(len(lines), 'pattern')}, the most influential first. Each "
        "pattern that a string has adds points to some classes, and the class with the most wins. "
        "A lead of one point multiplies a class's odds by 2.7."
    )
    return ModelView(
        introduction, [*lines, Line("Every string", [], _points(model, model.intercepts))]
    )


def _points(model: Scorecard, weights: Sequence[float]) -> str:
    """The largest weights, from high to low. The model file has them all."""
    largest = sorted(range(len(weights)), key=lambda index: -abs(weights[index]))
    largest = [index for index in largest if round(weights[index], 2)]
    shown = sorted(largest[:_WEIGHTS_SHOWN], key=lambda index: -weights[index])
    parts = [f"{model.classes[index]}\u00a0{weights[index]:+.2f}" for index in shown]
    if rest := largest[_WEIGHTS_SHOWN:]:
        parts.append(f"and {len(rest):,} more within ±{abs(weights[rest[0]]):.2f}")
    return ", ".join(parts) or "no points"


def _in_training(verb: str, covered: int, precision: float, label: str) -> str:
    if not covered:
        return ""
    share = precision if precision == 1 else min(precision, 0.99)
    return f"In training it {verb} {counted(covered, 'string')}, {share:.0%} of them {label}."
