"""Judging a fitted model exactly: whether it found its target, where not, and how often not."""

import json
from collections.abc import Callable, Iterable
from math import inf
from typing import Any

from shufflelab.common.records import Row
from shufflelab.distributions.sources import Number
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.models import PatternModel
from shufflelab.language.product import shortest_difference
from shufflelab.language.recognisers import MAX_STATES, TooLargeError

# Once a model is known to err, only the example is at stake, so it gets less time.
_MAX_STATES_FOR_AN_EXAMPLE = 10_000


def is_reversed(model: Any) -> bool:
    """Whether its hypothesis accepts the strings of label 0."""
    return getattr(model, "positive_label", None) == 0


def exact_error_of(
    model: Any,
    error_of: Callable[[Hypothesis], Number],
    max_patterns: float = inf,
    *,
    complement: bool = False,
) -> float | None:
    """The column `exact_error`: the model's chance of a wrong label, from that of its hypothesis.

    It is blank if it has no hypothesis, or one too large to compare. A rule list or scorecard with
    over `max_patterns` is not tried. With `complement`, the target's strings are those of label 0.
    """
    hypothesis = getattr(model, "hypothesis_", None)
    is_too_large = isinstance(hypothesis, PatternModel) and hypothesis.size > max_patterns
    if not isinstance(hypothesis, Hypothesis) or is_too_large:
        return None
    try:
        error = float(error_of(hypothesis))
    except TooLargeError:
        return None
    if complement != is_reversed(model):
        error = max(1 - error, 0)
    return float(f"{error:.6g}")


def judgement(
    model: Any, target: Hypothesis, alphabet: Iterable[str], *, errs: bool, complement: bool = False
) -> Row:
    """The columns `recovered` and `counterexample`, a shortest string that the model gets wrong.

    They are blank if it has no hypothesis, or one too large to compare. `errs` says that it is
    already known to err. With `complement`, the target's strings are those of label 0.
    """
    hypothesis, symbols = getattr(model, "hypothesis_", None), tuple(alphabet)
    if not isinstance(hypothesis, Hypothesis):
        return {"recovered": None, "counterexample": None}
    complement = complement != is_reversed(model)
    if hypothesis == target and not complement and not errs:
        return {"recovered": 1, "counterexample": None}
    most = _MAX_STATES_FOR_AN_EXAMPLE if errs else MAX_STATES
    try:
        found = shortest_difference(
            hypothesis, target, symbols, complement=complement, max_states=most
        )
    except TooLargeError:
        return {"recovered": 0 if errs else None, "counterexample": None}
    if found is None:
        return {"recovered": int(not errs), "counterexample": None}
    # As JSON, so that the empty string is no blank cell, and 007 is no number.
    string = "".join(found) if all(len(symbol) == 1 for symbol in symbols) else found
    return {"recovered": 0, "counterexample": json.dumps(string, ensure_ascii=False)}
