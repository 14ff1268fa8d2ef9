"""Whether a fitted model has found its target exactly, and where it has not."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from shufflelab.common.records import Row
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.product import MAX_STATES, TooLargeError, shortest_difference

# Once a model is known to err, only the example is at stake, so it gets less time.
_MAX_STATES_FOR_AN_EXAMPLE = 10_000


@dataclass(frozen=True, kw_only=True)
class AutomatonSplit(Split):
    """Its column `target` only names the target, whose alphabet is that of the strings."""

    target: Automaton


def recovery_columns(model: Any, split: Split, alphabet: str, *, errs: bool) -> Row:
    """How the model compares with the split's target, if it has one."""
    if isinstance(split, AutomatonSplit):
        return judgement(model, split.target, split.target.alphabet, errs=errs)
    if not isinstance(target := split.columns.get("target"), str):
        return {}
    return judgement(model, parse_hypothesis(target), alphabet, errs=errs)


def is_reversed(model: Any) -> bool:
    """Whether its hypothesis accepts the strings of label 0."""
    return getattr(model, "positive_label", None) == 0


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
