"""A hypothesis as a page shows it: whole, in words, with its notation and a key.

`model_view` gives what the macro `model` of `templates/model.html` renders.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from shufflelab.common.words import counted, printable
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis, IdealUnion, PatternPerLength
from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.wording import pattern_at_places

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
_STATES_SHOWN = 40
_SYMBOLS_A_MOVE = 12
_MOST_DECIMALS = 4


class Clause(NamedTuple):
    """That a string has a pattern, or lacks it."""

    motif: Motif
    has: bool = True
    length: int | None = None
    """That of every string, if they have the same. Then all places are counted from the start."""

    @property
    def words(self) -> Phrase:
        motif, parts = self.motif, None
        # Ignored symbols do not count as places.
        if self.length is not None and not motif.ignored:
            parts = pattern_at_places(motif.steps, motif.gaps, self.length)
        return [(visible(text) if mark else text, mark) for text, mark in parts or motif.in_words()]

    def __str__(self) -> str:
        pieces = (f"“{text}”" if is_symbol else text for text, is_symbol in self.words)
        return f"{'has' if self.has else 'lacks'} {''.join(pieces)}"


class Line(NamedTuple):
    """A rule or pattern. `opening` stands before its clauses, and `label` is a class's index."""

    opening: str
    clauses: Sequence[Clause]
    outcome: str
    label: int | None = None
    training: str = ""
    length: int | None = None
    """Is set if the line is only for strings of this length."""

    @property
    def condition(self) -> str:
        """As plain text, to follow "if it"."""
        tests = [] if self.length is None else [f"is {counted(self.length, 'symbol')} long"]
        return "; and ".join([*tests, *map(str, self.clauses)]) or "fits no earlier line"


class State(NamedTuple):
    """A state of an automaton: the label of a string that ends there, and its moves in words."""

    label: str
    moves: Phrase


@dataclass(frozen=True)
class ModelView:
    introduction: str
    lines: list[Line]
    states: list[State] = field(default_factory=list)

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


def percent(share: float | None, decimals: int = 0) -> str:
    """A share near 0 or 1 gets more decimals, so that 0% and 100% stand for none and all.

    >>> percent(0.567), percent(1 / 4827), percent(0.9996, 1), percent(1), percent(1e-9)
    ('57%', '0.02%', '99.96%', '100%', '<0.0001%')
    """
    if share is None:
        return "n/a"
    margin = 100 * min(share, 1 - share)
    while 0 < margin < 0.95 * 10**-decimals:
        if decimals >= _MOST_DECIMALS:
            least = 10**-decimals
            return f"<{least:.{decimals}f}%" if share < 0.5 else f">{100 - least:.{decimals}f}%"
        decimals += 1
    return f"{share:.{decimals}%}"


def model_view(
    hypothesis: Hypothesis,
    classes: Sequence[str] = ("negative", "positive"),
    length: int | None = None,
) -> ModelView:
    """`classes` are the negative and positive class, for a hypothesis that names none itself.

    `length` is that of every string, if they have the same.
    """
    match hypothesis:
        case RuleList():
            return _rules(hypothesis, length)
        case Scorecard():
            return _scorecard(hypothesis, length)
        case Motif() | IdealUnion() | PatternPerLength():
            return _patterns(hypothesis, classes, length)
        case Automaton():
            return _automaton(hypothesis, classes)
    return ModelView(f"A string is {classes[1]} if this accepts it: {hypothesis}", [])


def _patterns(hypothesis: Hypothesis, classes: Sequence[str], length: int | None) -> ModelView:
    if hypothesis.special_lengths:
        lines = []
        for own in sorted(hypothesis.special_lengths):
            opening = f"If it is {counted(own, 'symbol')} long and"
            for motif in hypothesis.at_length(own).motifs:
                lines.append(Line(opening, [Clause(motif)], classes[1], 1, length=own))
    else:
        lines = [Line("If it", [Clause(m, True, length)], classes[1], 1) for m in hypothesis.motifs]
    what = "this pattern" if len(lines) == 1 else f"any of these {len(lines):,} patterns"
    introduction = f"A string is labelled by whether it has {what}."
    if not lines:
        introduction = "There is no pattern, so every string gets one label."
    return ModelView(introduction, [*lines, Line("Otherwise", [], classes[0], 0)])


def _automaton(automaton: Automaton, classes: Sequence[str]) -> ModelView:
    otherwise = "leaves the state as it is"
    if automaton.missing == "reject":
        otherwise = f"makes the string {classes[0]}"
    introduction = (
        f"An automaton of {counted(automaton.size, 'state')}. A string starts in state 0, each of "
        "its symbols in turn leads to a state, and the state where it ends gives its label. "
        f"A symbol that a state does not name {otherwise}."
    )
    if automaton.size > _STATES_SHOWN:
        introduction += f" These are the first {_STATES_SHOWN} states."
    states = [
        State(classes[state in automaton.accepting], list(_moves(automaton, state)))
        for state in range(min(automaton.size, _STATES_SHOWN))
    ]
    return ModelView(introduction, [], states)


def _moves(automaton: Automaton, state: int) -> Iterator[tuple[str, bool]]:
    symbols_to: dict[int, list[str]] = defaultdict(list)
    for symbol, following in automaton.transitions[state].items():
        if following != state or automaton.missing == "reject":
            symbols_to[following].append(symbol)
    if not symbols_to:
        yield "no moves", False
    for move, (following, symbols) in enumerate(symbols_to.items()):
        if move:
            yield "; ", False
        for index, symbol in enumerate(symbols[:_SYMBOLS_A_MOVE]):
            if index:
                yield " or ", False
            yield visible(symbol), True
        if more := symbols[_SYMBOLS_A_MOVE:]:
            yield f" or one of {len(more):,} more", False
        yield f" leads to state {following}", False


def _rules(model: RuleList, length: int | None) -> ModelView:
    lines = [
        Line(
            "If it" if rule.conditions else "Otherwise",
            [Clause(motif, has, length) for motif, has in rule.conditions],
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


def _scorecard(model: Scorecard, length: int | None) -> ModelView:
    lines = [
        Line(
            "If it",
            [Clause(term.motif, True, length)],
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
    share = percent(precision)
    return f"In training it {verb} {counted(covered, 'string')}, {share} of them {label}."
