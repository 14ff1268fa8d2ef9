"""Reading rule lists and scorecards back from JSON."""

from math import isclose
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.language.models import PatternModel
from shufflelab.language.motif import NOTATION_VERSION, Motif
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term

# Sums of numbers below this stay finite.
_LARGEST = 1e100


def model_from_json(value: Any) -> PatternModel:
    """The inverse of `to_json` for a rule list or a scorecard."""
    match value:
        case {"version": int(version)} if version > NOTATION_VERSION:
            raise InputError(f"The model has version {version}, which needs a newer shufflelab.")
        case {"version": 1 | 2, "classes": list(names), "positive": None | int() as positive} if (
            all(isinstance(name, str) for name in names)
            and 0 < len(names) == len(set(names))
            and (positive in range(len(names)) or (positive is None and len(names) != 2))
        ):
            classes, count = tuple(names), len(names)
        case _:
            raise _unexpected('a "version", distinct "classes" and the "positive" index', value)
    match value:
        case {"kind": "rule-list", "rules": list(entries)}:
            rules = tuple(_rule(entry, count) for entry in entries)
            if [not rule.conditions for rule in rules] != [False] * (len(rules) - 1) + [True]:
                raise InputError("The last rule, and no other, must be without conditions.")
            return RuleList(classes, positive, rules)
        case {"kind": "scorecard", "intercepts": intercepts, "terms": list(entries)}:
            terms = tuple(_term(entry, count) for entry in entries)
            return Scorecard(classes, positive, _numbers(intercepts, count), terms)
    raise _unexpected("a rule list or a scorecard", value)


def _rule(value: Any, classes: int) -> Rule:
    match value:
        case {"conditions": list(conditions), "counts": counts, "probabilities": shares}:
            probabilities = _numbers(shares, classes)
            if min(probabilities) < 0 or not isclose(sum(probabilities), 1, abs_tol=1e-3):
                raise _unexpected("probabilities that add up to 1", shares)
            return Rule(tuple(map(_condition, conditions)), _counts(counts, classes), probabilities)
    raise _unexpected("a rule", value)


def _condition(value: Any) -> Condition:
    match value:
        case {"pattern": str(text), "has": bool(has)}:
            return Condition(Motif.parse(text), has)
    raise _unexpected("a condition", value)


def _term(value: Any, classes: int) -> Term:
    match value:
        case {"pattern": str(text), "weights": weights, "counts": counts}:
            return Term(Motif.parse(text), _numbers(weights, classes), _counts(counts, classes))
    raise _unexpected("a pattern with its weights", value)


def _numbers(value: Any, classes: int) -> tuple[float, ...]:
    if not isinstance(value, list) or len(value) != classes:
        raise _unexpected(f"a number for each of the {classes} classes", value)
    if not all(type(number) in (int, float) and abs(number) < _LARGEST for number in value):
        raise _unexpected("finite numbers", value)
    return tuple(map(float, value))


def _counts(value: Any, classes: int) -> tuple[int, ...]:
    _numbers(value, classes)
    if not all(isinstance(count, int) and count >= 0 for count in value):
        raise _unexpected("counts", value)
    return tuple(value)


def _unexpected(expected: str, value: Any) -> InputError:
    return InputError(f"Expected {expected}, not {value!r:.80}")
